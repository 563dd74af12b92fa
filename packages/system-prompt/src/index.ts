export { type AssembleRequest, type Prompt, type PromptSection, renderPrompt } from './prompt.ts'
export { SystemPrompt, SystemPrompt as default } from './system-prompt.ts'
