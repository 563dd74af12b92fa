export { JavaScriptRuntime } from './runtime.ts'
