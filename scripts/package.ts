import { execSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { copyLib, LIB } from './lib-folder.ts'
import { externalDependencies, ROOT, readManifest } from './workspace.ts'

// Writes the tarball and prints its path. With --in-place, makes this checkout ready for npm to pack instead.

const DEVELOPMENT_FIELDS = ['scripts', 'devDependencies', 'packageManager']

async function pack(out: string): Promise<string> {
  using stage = mkdtempDisposableSync(join(tmpdir(), 'sluice-package-'))
  const manifest = { ...readManifest(), ...externalDependencies() }
  const shipped = Object.entries(manifest).filter(([field]) => !DEVELOPMENT_FIELDS.includes(field))
  writeFileSync(join(stage.path, 'package.json'), JSON.stringify(Object.fromEntries(shipped), null, 2))
  for (const path of ['README.md', 'LICENSE', ...(manifest.files ?? []).filter((path) => path !== LIB)])
    cpSync(join(ROOT, path), join(stage.path, path), { recursive: true })
  await copyLib(stage.path)

  mkdirSync(out, { recursive: true })
  const env = { ...process.env, npm_config_pack_destination: out }
  return join(out, execSync('npm pack --loglevel=error', { cwd: stage.path, env, encoding: 'utf8' }).trim())
}

const { values } = parseArgs({
  options: { out: { type: 'string', default: join(ROOT, 'dist') }, 'in-place': { type: 'boolean' } },
})
if (values['in-place']) await copyLib(ROOT)
else console.log(await pack(resolve(values.out)))
