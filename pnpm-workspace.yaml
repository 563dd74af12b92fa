packages:
  - packages/*
  - apps/*
nodeVersion: 24.24.0
allowBuilds:
  node: true
  # Its prebuilt binary is used as it is; the script would start a compile under the host's Node.
  isolated-vm: false
  # Comes with llamaindex, whose tests here never parse code.
  tree-sitter: false
# Tests import `sluice` from packages that it depends on, which cannot depend on it in turn.
publicHoistPattern: [sluice]
