export { ServerConfig } from './config.ts'
export { type LoginOptions, login } from './login.ts'
export { McpServer } from './plugin.ts'
export { McpService, type ServerState } from './service.ts'
