export { ApiConfig } from './config.ts'
export { OpenApi } from './plugin.ts'
