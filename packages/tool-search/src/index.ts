export type { SearchDocument } from './keyword-index.ts'
export { type Ranker, type SearchHit, type SearchOptions, ToolSearch } from './service.ts'
