export { ToolSearch } from './service.ts'
export type { Ranker, SearchDocument, SearchHit, SearchOptions } from './types.ts'
