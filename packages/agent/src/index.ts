export { Agents, Agents as default, type CreateAgentOptions } from './agents.ts'
export { AgentConfig, type ModelChoice, ModelConfig } from './config.ts'
export type { Groups, TurnContract } from './contract.ts'
export { CONTROL_TOOLS, type PlanStep } from './control-tools.ts'
export type {
  CancelCause,
  ModelAgent,
  ModelRequest,
  ModelResponse,
  Notice,
  Turn,
  TurnOptions,
  TurnOutcome,
  Usage,
} from './turn.ts'
