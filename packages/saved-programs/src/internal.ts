export { explain, programWithArguments } from './program.ts'
