// For an engine's own thread or process. `internal.ts` loads cordis, which would slow the start of every engine.
export { messageOf } from './errors.ts'
export { isJsonObject } from './json.ts'
export { nearestName } from './text.ts'
