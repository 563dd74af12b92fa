export { assertNotOwnUpstream } from './lineage.ts'
