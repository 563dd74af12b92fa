export { TypeCheck, type TypeFinding } from './check/type-check.ts'
export { Discovery, type DiscoveryOptions, type ToolListing } from './discovery.ts'
