export { login, logout } from './oauth.ts'
export { preload } from './plugin.ts'
