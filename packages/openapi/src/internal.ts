export { ApiConfig } from './config.ts'
export { login, logout } from './oauth.ts'
export { OpenApi, preload } from './plugin.ts'
