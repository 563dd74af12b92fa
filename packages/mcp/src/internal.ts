export { assertNotOwnUpstream } from './lineage.ts'
export { logout } from './login.ts'
export type { ServedPrompt } from './prompts.ts'
export { isResourceRead } from './resources.ts'
