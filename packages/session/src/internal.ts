export { userIn } from './session.ts'
export { accountIn, accountOf, checkUser, LOCAL, LOCAL_USER, NAMED_TOKEN, ownerOf, presetOf, userIdIn } from './user.ts'
