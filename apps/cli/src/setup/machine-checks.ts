import { mkdtempSync, rmdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { ensurePrivateFolder, messageOf, sluiceHome } from '@sluice/core/internal'
import { createSluice, defineTool, type SluiceOptions, z } from 'sluice'
import type { Outcome } from './finding.ts'

/** The launcher refuses a Node that is too old, so this says which one it chose. */
export function checkNode(): Outcome {
  return { status: 'ok', message: `${process.version} at ${process.execPath}` }
}

export function checkHome(): Outcome {
  const home = sluiceHome()
  try {
    rmdirSync(mkdtempSync(join(ensurePrivateFolder(home), 'doctor-')))
  } catch (error) {
    return {
      status: 'failed',
      message: `cannot write to ${home} (${messageOf(error)}). Set SLUICE_HOME to another folder.`,
    }
  }
  if (process.platform === 'win32' || (statSync(home).mode & 0o077) === 0) return { status: 'ok', message: home }
  return { status: 'warning', message: `other users have access to ${home}. Close it with chmod 700.` }
}

export async function checkEngine(runtime: SluiceOptions['runtime']): Promise<Outcome> {
  const double = defineTool({
    name: 'double',
    description: 'Doubles a number.',
    parameters: z.object({ n: z.number() }),
    readOnly: true,
    execute: async ({ n }) => 2 * n,
  })
  await using sluice = await createSluice({ runtime, tools: [double] })
  const { value, error } = await sluice.run('const n: number = 21\nreturn await tools.double({ n })')
  if (value === 42) return { status: 'ok', message: 'ran a program that calls a tool' }
  return { status: 'failed', message: error?.message ?? `a program gave ${JSON.stringify(value)} in place of 42` }
}
