# sluice serve --config examples/presets.yml --preset reviewer --watch
mcpServers:
  fs:
    command: ../node_modules/.bin/mcp-server-filesystem
    args: [..]

presets:
  reviewer:
    extends: read-only
    runtime: isolated-vm
    tools: { allow: ["fs.read_*", "fs.list_*", "fs.search_files"] }
    prompt: Review the code that you are asked about. Name the file and line of each finding.
    plugins:
      - plugin: ./plugins/keep-secrets.ts
        config: { names: [.env, .npmrc] }
