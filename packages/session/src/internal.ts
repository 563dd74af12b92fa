export { LOCAL_USER, ownerOf, presetOf } from './owner.ts'
