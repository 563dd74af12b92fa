import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { filesystem, project } from './harness.ts'

const TSC = join(import.meta.dirname, '../../../node_modules/.bin/tsc')
const listed = async (config, ...args) => JSON.parse((await project(config).sluice('tools', '--json', ...args)).stdout)

describe('tools', () => {
  it('lists each tool as a read or a write, without the denied ones', async () => {
    const { code, stdout } = await project({ policy: { deny: ['fs.move_*'] } }, { binary: true }).sluice('tools')
    expect(code).toBe(0)
    expect(stdout).toMatch(/^fs\.read_text_file +read [^]*^fs\.write_file +write /m)
    expect(stdout).not.toContain('fs.move_file')
  })

  it('searches, and gives signatures as JSON', async () => {
    const found = await listed({}, 'rename a file', '--limit', '2')
    expect(found).toHaveLength(2)
    expect(found[0]).toEqual({
      name: 'fs.move_file',
      description: expect.stringContaining('rename'),
      signature: expect.stringMatching(/^tools\.fs\.move_file\(args: [^]*destination: string/),
      readOnly: false,
    })
  })

  it('takes every tool for a write when annotations are not trusted', async () => {
    const found = await listed({ mcpServers: { fs: { ...filesystem, trustAnnotations: false } } })
    expect(new Set(found.map(({ readOnly }) => readOnly))).toEqual(new Set([false]))
  })

  it('says how to add some when there are none', async () => {
    expect(await project('').sluice('tools')).toEqual({
      code: 0,
      stdout: '',
      stderr: expect.stringContaining('mcpServers'),
    })
    expect(await listed('')).toEqual([])
  })

  it('names a server whose command does not exist', async () => {
    const { stderr } = await project({ mcpServers: { ghost: { command: './no-such-server' } } }).sluice('tools')
    expect(stderr).toMatch(/"ghost".*no-such-server/)
  })
})

describe('sdk', () => {
  it('prints ambient types that accept a right call and refuse a wrong one', async () => {
    const { folder, sluice, write } = project({}, { binary: true })
    const { stdout } = await sluice('sdk')
    expect(stdout).not.toMatch(/^(import|export)\b/m)
    expect(JSON.parse((await sluice('sdk', '--json')).stdout).sdk).toBe(stdout)
    write('sdk.d.ts', stdout)
    write(
      'program.ts',
      `tools.fs.read_text_file({ path: "a" }).then(({ content }) => content.trim())
      // @ts-expect-error
      tools.fs.read_text_file({ path: 1 })`,
    )
    const args = ['--noEmit', '--strict', '--lib', 'es2022', 'sdk.d.ts', 'program.ts']
    expect(spawnSync(TSC, args, { cwd: folder, encoding: 'utf8' })).toMatchObject({ status: 0, stdout: '' })
  })
})
