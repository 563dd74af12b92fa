import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Context } from 'cordis'
import { expect, it, onTestFinished } from 'vitest'

it('choosing isolated-vm where it is not installed says so, and names the engine that works', async () => {
  const real = join(import.meta.dirname, '../../ptc-runtime-isolated-vm')
  const copy = mkdtempSync(join(tmpdir(), 'sluice-no-ivm-'))
  onTestFinished(() => rmSync(copy, { recursive: true }))
  for (const name of ['dist', 'package.json']) cpSync(join(real, name), join(copy, name), { recursive: true })
  mkdirSync(join(copy, 'node_modules'))
  symlinkSync(realpathSync(join(real, 'node_modules/@sluice')), join(copy, 'node_modules/@sluice'))

  // Importing it must work, or every other engine would be lost with it.
  const { IsolatedVmRuntime } = await import(pathToFileURL(join(copy, 'dist/index.js')).href)
  await expect(new Context().plugin(IsolatedVmRuntime)).rejects.toThrow(/isolated-vm cannot be loaded.*quickjs/)
})
