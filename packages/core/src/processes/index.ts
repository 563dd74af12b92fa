export { type OwnedProcess, spawnOwned } from './owned.ts'
export { sweepOrphans } from './sweep.ts'
