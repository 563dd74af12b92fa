export { findLeftOut } from './left-out.ts'
export { explain, programWithArguments } from './program.ts'
