export { Agents, Agents as default } from './agents.ts'
export { AgentConfig, type ModelChoice, ModelConfig } from './config.ts'
