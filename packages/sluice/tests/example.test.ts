import { execFile } from 'node:child_process'
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, it } from 'vitest'

const root = join(import.meta.dirname, '../../..')

async function start(runtime) {
  const env = { ...process.env, NO_COLOR: '1', FORCE_COLOR: undefined }
  const { stdout } = await promisify(execFile)(process.execPath, ['examples/start.ts', runtime], { cwd: root, env })
  const figure = (pattern) => Number(stdout.match(pattern)[1].replaceAll(',', ''))
  return {
    stdout,
    answer: stdout.match(/^ {2}@sluice\/.*/gm),
    calls: figure(/([\d,]+) tool calls/),
    stayed: figure(/([\d,]+) bytes of results stayed/),
    cameOut: figure(/([\d,]+) bytes came out/),
  }
}

it('gives the same true answer on both engines, and says what it took', async () => {
  const [quickjs, v8] = await Promise.all([start('quickjs'), start('isolated-vm')])
  expect(v8.answer).toEqual(quickjs.answer)

  const sources = globSync('packages/*/src/**/*.ts', { cwd: root }).map((file) =>
    readFileSync(join(root, file), 'utf8'),
  )
  const importers = sources.filter((source) => source.includes("from '@sluice/core"))
  expect(quickjs.answer[0]).toContain(`@sluice/core: imported by ${importers.length} files`)
  for (const { stdout, calls, stayed, cameOut } of [quickjs, v8]) {
    expect(calls).toBe(sources.length + 1)
    expect(stayed).toBeGreaterThan(sources.join('').length)
    expect(cameOut).toBeLessThan(500)
    expect(stdout).toContain('tools.fs.read_text_file')
    expect(stdout.trim()).toMatch(/sluice\.js run .*$/)
  }
})
