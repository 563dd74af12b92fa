export { LOCAL_USER, ownerOf, presetOf, userOf } from './owner.ts'
