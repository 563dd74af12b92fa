export { assertNotOwnUpstream } from './lineage.ts'
export type { ServedPrompt } from './prompts.ts'
export { isResourceRead } from './resources.ts'
