export { userIn } from './session.ts'
export { chunksOf } from './store/format.ts'
export { markRepeat, type Path, type Reference } from './store/repeats.ts'
export { accountIn, accountOf, checkUser, LOCAL, LOCAL_USER, NAMED_TOKEN, ownerOf, presetOf, userIdIn } from './user.ts'
