export { Discovery, type DiscoveryOptions, type ToolListing } from './discovery.ts'
