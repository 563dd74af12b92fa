import type { RuntimeName } from '../config/shared.ts'
import { resolvePath, type Source } from '../config/source.ts'
import type { Part } from './parts.ts'

const RUNTIMES = {
  quickjs: () => import('@sluice/ptc-runtime-quickjs'),
  'isolated-vm': () => import('@sluice/ptc-runtime-isolated-vm'),
  python: () => import('@sluice/ptc-runtime-python'),
}

export async function runtimePart(source: Source, name: RuntimeName): Promise<Part> {
  const { programFormat, pool } = source.config
  const { maxParallelSubCalls: _calls, sdkChars: _chars, approvalMs: _approval, ...limits } = source.config.limits
  const config = { limits, programFormat, pool, ...(name === 'python' && pythonOptions(source)) }
  return { plugin: (await RUNTIMES[name]()).default, config, drains: true }
}

function pythonOptions({ config, folder }: Source): object {
  const { interpreter, maxProcesses } = config.python
  // A bare name is looked up on the PATH.
  return {
    python: interpreter && /[/\\]/.test(interpreter) ? resolvePath(folder, interpreter) : interpreter,
    maxProcesses,
  }
}
