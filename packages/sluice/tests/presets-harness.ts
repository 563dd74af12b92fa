import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { realServer } from '../../../vitest.servers.ts'
import { createSluice, defineTool, loadConfig, z } from '../src/index.ts'

export const filesystem = (folder) => realServer('filesystem', folder)

/** The engines word this error differently, so a program can tell which one it is on. */
export const ENGINE = `(() => { try { null.x } catch (e) { return e.message.startsWith('Cannot') ? 'v8' : 'quickjs' } })()`

export const tool = (name, execute, rest) =>
  defineTool({ name, description: `Does ${name}.`, parameters: z.looseObject({}), execute, ...rest })

/** A folder with these files, and its own state. */
export function project(files) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-compose-')))
  const path = (name = '.') => join(root, 'project', name)
  vi.stubEnv('SLUICE_HOME', join(root, 'state'))
  onTestFinished(() => {
    vi.unstubAllEnvs()
    rmSync(root, { recursive: true, force: true })
  })

  /** As an editor does: a new file takes the place of the old one. */
  function save(name, content) {
    mkdirSync(dirname(path(name)), { recursive: true })
    writeFileSync(path(`${name}.tmp`), typeof content === 'string' ? content : JSON.stringify(content))
    renameSync(path(`${name}.tmp`), path(name))
  }
  for (const [name, content] of Object.entries({ 'sluice.yml': {}, ...files })) save(name, content)

  async function start(options) {
    const warnings = []
    const onWarning = (message) => warnings.push(message)
    const sluice = await createSluice({ ...loadConfig(path('sluice.yml')), onWarning, ...options })
    onTestFinished(() => sluice.dispose())
    const value = async (code, runOptions) => {
      const result = await sluice.run(code, runOptions)
      return result.status === 'ok' ? result.value : (result.error?.message ?? result.status)
    }
    const names = async (preset) =>
      (await (await sluice.ctx.presets.scope(preset)).tools.resolve()).catalog.schemas.map(({ name }) => name)
    return { ...sluice, warnings, value, names }
  }
  return { path, save, start }
}
