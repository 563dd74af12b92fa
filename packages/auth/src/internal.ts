export { AuthConfig } from './config.ts'
export { type Route, Site, type Visit, type Visitor } from './site.ts'
