import { spawnSync } from 'node:child_process'
import {
  existsSync,
  globSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import { loadConfig } from '../src/index.ts'
import { ENGINES } from './engine-programs.ts'
import { start } from './engines.ts'

const ROOT = join(import.meta.dirname, '../../..')
const pages = globSync(['README.md', 'docs/*.md'], { cwd: ROOT }).map((page) => ({
  page,
  text: readFileSync(join(ROOT, page), 'utf8'),
}))
const samples = pages.flatMap(({ page, text }) =>
  [...text.matchAll(/^```(.+)\n([^]*?)^```$/gm)].map(({ 1: tag, 2: code, index }) => {
    return { tag, code, place: `${page}:${text.slice(0, index).split('\n').length}` }
  }),
)
const tagged = (tag) => samples.filter((sample) => sample.tag === tag)

const scratch = mkdtempSync(join(tmpdir(), 'sluice-docs-'))
afterAll(() => rmSync(scratch, { recursive: true }))

/** A project in which every package of the workspace, and everything that they depend on, can be imported. */
function linkPackages() {
  for (const path of globSync('{packages,apps}/*/node_modules/{@*/*,[a-z]*}', { cwd: ROOT })) {
    const link = join(scratch, path.slice(path.indexOf('node_modules')))
    mkdirSync(dirname(link), { recursive: true })
    if (!existsSync(link)) symlinkSync(realpathSync(join(ROOT, path)), link)
  }
}

/** The installed package offers `@sluice/NAME` as `sluice/NAME`. */
const inWorkspace = (code) => code.replace(/from 'sluice\/(?!testing)/g, "from '@sluice/")

describe('the samples in the manual', () => {
  it('are all of a kind that is checked here, or that is not code to run', () => {
    const known = ['ts', 'ts program', 'python', 'yaml', 'json', 'sh', 'text', 'mermaid', 'md']
    expect(samples.filter(({ tag }) => !known.includes(tag)).map(({ place }) => place)).toEqual([])
  })

  it('compile', () => {
    linkPackages()
    for (const { place, code } of tagged('ts'))
      writeFileSync(join(scratch, `${place.replace(/\W/g, '-')}.ts`), `${inWorkspace(code)}export {}\n`)
    // What a fragment may take for granted.
    writeFileSync(
      join(scratch, 'given.d.ts'),
      "declare const sluice: import('sluice').Sluice\ndeclare const ctx: import('sluice').Context",
    )
    const compilerOptions = {
      noEmit: true,
      rootDir: '.',
      typeRoots: [join(ROOT, 'node_modules/@types')],
      declaration: false,
    }
    writeFileSync(
      join(scratch, 'tsconfig.json'),
      JSON.stringify({ extends: join(ROOT, 'tsconfig.base.json'), compilerOptions, include: ['*.ts'] }),
    )
    const { status, stdout } = spawnSync(join(ROOT, 'node_modules/.bin/tsc'), { cwd: scratch, encoding: 'utf8' })
    expect({ status, stdout }).toEqual({ status: 0, stdout: '' })
  }, 180_000)

  it.each(tagged('yaml'))('are valid configs: $place', ({ code }) => {
    const file = join(scratch, 'sluice.yml')
    writeFileSync(file, code)
    expect(loadConfig(file).configFile).toBe(file)
  })

  it.each(tagged('json'))('are valid JSON: $place', ({ code }) => {
    expect(JSON.parse(code)).toBeTypeOf('object')
  })

  it.for([...tagged('ts program'), ...tagged('python')])('run: $place', async ({ tag, code }, { skip }) => {
    const engine = ENGINES.find(({ runtime }) => runtime === (tag === 'python' ? 'python' : 'quickjs'))
    skip(Boolean(engine.skip), engine.skip)
    const sluice = await start(engine.runtime, { ...loadConfig(join(ROOT, 'examples/sluice.yml')), tools: [] })
    expect((await sluice.run(code)).error).toBeUndefined()
  })
})

it.each(pages)('$page links only to files and headings that exist', ({ page, text }) => {
  const isBroken = ([, path, anchor]) => {
    const file = path ? join(ROOT, dirname(page), path) : join(ROOT, page)
    if (!existsSync(file) || !anchor) return !existsSync(file)
    const headings = readFileSync(file, 'utf8').match(/(?<=^#+ ).*/gm)
    return !headings.some(
      (heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-') === anchor,
    )
  }
  const links = [
    ...text.replace(/^```[^]*?^```$|`[^`\n]+`/gm, '').matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)/g),
  ]
  expect(links.filter(isBroken).map(([link]) => link)).toEqual([])
})
