export { PythonConfig, PythonRuntime, PythonRuntime as default } from './runtime.ts'
