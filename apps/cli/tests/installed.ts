import { execFile } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { promisify } from 'node:util'
import { inject } from 'vitest'
import { entryPoints, ROOT } from '../../../scripts/workspace.ts'

/** Everything that a user can import. */
export const SPECIFIERS = entryPoints().map(({ name }) => (name === 'index' ? 'sluice' : `sluice/${name}`))

/**
 * A new ES module project outside the checkout, with the tarball installed. It is the caller's own,
 * to write in and to `install` more into. The tarball is packed and installed once for all the files of a test run.
 * Await it at the top of a file, where no timeout applies.
 */
export async function installedProject() {
  const folder = mkdtempSync(join(inject('scratch'), 'project-'))
  cpSync(await installOnce(), folder, { recursive: true, verbatimSymlinks: true })
  return projectIn(folder)
}

function projectIn(folder) {
  const env = {
    // Whatever started the tests leaves its own settings in these, and NODE_PATH leads back to the checkout.
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_package|NODE_PATH$)/.test(name))),
    PATH: dirname(process.execPath) + delimiter + process.env.PATH,
    SLUICE_HOME: join(folder, 'home'),
  }
  /** Gives standard output. If the command fails, the error has both outputs. */
  async function run(command, ...args) {
    const { stdout } = await promisify(execFile)(command, args, { cwd: folder, env }).catch((error) => {
      throw new Error(error.message + error.stdout)
    })
    return stdout.trim()
  }
  return {
    folder,
    env,
    run,
    write: (name, text) => writeFileSync(join(folder, name), text),
    node: (...args) => run(process.execPath, ...args),
    tsc: (...args) => run(join(ROOT, 'node_modules/.bin/tsc'), ...args),
    install: (...packages) => run('npm', 'install', '--prefer-offline', '--no-audit', ...packages),
  }
}

/** Test files run in separate processes. The first to make the folder installs, and the others wait for its outcome. */
async function installOnce() {
  const scratch = inject('scratch')
  const [folder, outcome] = [join(scratch, 'installed'), join(scratch, 'install-error')]
  if (claim(folder)) {
    writeFileSync(`${outcome}.new`, await install(projectIn(folder), scratch).then(() => '', String))
    renameSync(`${outcome}.new`, outcome)
  }
  while (!existsSync(outcome)) await setTimeout(100)
  const error = readFileSync(outcome, 'utf8')
  if (error) throw new Error(error)
  return folder
}

function claim(folder) {
  try {
    mkdirSync(folder)
    return true
  } catch (error) {
    if (error.code !== 'EEXIST') throw error
    return false
  }
}

async function install({ node, write, install }, out) {
  const tarball = await node(join(ROOT, 'scripts/package.ts'), '--out', out)
  write('package.json', '{ "type": "module" }')
  await install(tarball)
}
