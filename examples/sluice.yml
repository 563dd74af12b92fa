# The filesystem server, on this repository's packages.
mcpServers:
  fs:
    command: ../node_modules/.bin/mcp-server-filesystem
    args: [../packages]
