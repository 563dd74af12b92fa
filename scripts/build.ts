import { spawnSync } from 'node:child_process'
import { linkLib } from './lib-folder.ts'

// A script, because a package.json command cannot set a variable on every platform.
const env = { ...process.env, TURBO_TELEMETRY_DISABLED: '1', DO_NOT_TRACK: '1' }
const { status } = spawnSync('turbo run build', { env, shell: true, stdio: ['ignore', 'inherit', 'inherit'] })
if (status === 0) await linkLib()
process.exitCode = status ?? 1
