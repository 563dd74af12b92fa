export { WorkspaceToolsConfig } from './config.ts'
export { WorkspaceTools, WorkspaceTools as default } from './plugin.ts'
