export { SavedPrograms, SavedPrograms as default } from './plugin.ts'
