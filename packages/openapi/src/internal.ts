export { login } from './oauth.ts'
export { preload } from './plugin.ts'
