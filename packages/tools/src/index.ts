export { PolicyConfig, type PolicyRules } from '@sluice/policy/internal'
export { type DefinedTool, defineTool } from './define-tool.ts'
export type { CallResult } from './direct-calls.ts'
export type { PostExecuteDecision, PreExecuteDecision, ToolExecution } from './events.ts'
export { NativeToolExecutor, type Presentation, type ToolExecutor } from './executor.ts'
export { type ExecuteRequest, RUN_CODE, ToolRegistry, ToolRegistry as default } from './registry.ts'
export type { CallStatus, ToolResult } from './result.ts'
export {
  type RegisterOptions,
  type Tool,
  type ToolContext,
  type ToolDefinition,
  type ToolProgress,
  type ToolRequest,
} from './tool.ts'
export type { Catalog, ToolSet } from './tool-set.ts'
