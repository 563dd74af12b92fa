export { warnOnce } from './discovery.ts'
export { findLanguage, type Language, requireLanguage } from './languages.ts'
export { createSearchTool, SEARCH_TOOLS } from './search-tool.ts'
export { createSdkSection, type SdkSection } from './section.ts'
