export { defineProgramTool, type SavedProgram } from './program-tool.ts'
