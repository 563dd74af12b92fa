import { symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { mount } from './harness.ts'

const FILES = {
  'a.ts': '\uFEFFconst one = 1\r\nconst Two = (2)\r\n',
  '.hidden.ts': '',
  'src/b.ts': 'const three = 3',
  'src/deep/c.md': 'const in prose',
  'src/[id]/d.md': '',
  'node_modules/x/e.ts': 'const four = 4',
  binary: Buffer.from('const\0'),
}

test.each([
  [{ pattern: '*.ts' }, ['.hidden.ts', 'a.ts']],
  [{ pattern: '**/*.ts' }, ['.hidden.ts', 'a.ts', 'src/b.ts']],
  [{ pattern: './src/**/[bc].{ts,md}' }, ['src/b.ts', 'src/deep/c.md']],
  [{ pattern: '*/c.md', path: 'src' }, ['src/deep/c.md']],
  [{ pattern: '*.md', path: 'src/[id]' }, ['src/[id]/d.md']],
  [{ pattern: 'src/\\[id\\]/*.md' }, ['src/[id]/d.md']],
  [{ pattern: 'src/b.ts' }, ['src/b.ts']],
  [{ pattern: 'node_modules/**' }, ['node_modules/x/e.ts']],
  [{ pattern: 'none/**' }, []],
])('glob %j finds %j', async (args, paths) => {
  expect(await (await mount(FILES)).value('glob', args)).toEqual({ paths, truncated: false, skipped: 0 })
})

test.each([
  [{ pattern: '^const' }, ['a.ts:1', 'a.ts:2', 'src/b.ts:1', 'src/deep/c.md:1']],
  [{ pattern: '\\d$', glob: '*.ts' }, ['a.ts:1', 'src/b.ts:1']],
  [{ pattern: 'two = (', literal: true, ignoreCase: true }, ['a.ts:2']],
  [{ pattern: '\\p{Lu}', path: 'a.ts' }, ['a.ts:2']],
  [{ pattern: '^$' }, []],
])('grep %j finds %j', async (args, expected) => {
  const { matches } = await (await mount(FILES)).value('grep', args)
  expect(matches.map(({ path, line }) => `${path}:${line}`)).toEqual(expected)
})

test('results are bounded, and say what was left out', async () => {
  const long = `${'x'.repeat(5000)}needle${'x'.repeat(5000)}`
  const { value } = await mount({ ...FILES, long, huge: 'x'.repeat(2 ** 24 + 1) })
  expect(await value('glob', { pattern: '**', limit: 2 })).toMatchObject({ paths: { length: 2 }, truncated: true })
  expect(await value('grep', { pattern: 'const', limit: 1 })).toMatchObject({ matches: { length: 1 }, truncated: true })
  const { matches, skipped } = await value('grep', { pattern: 'needle' })
  expect([matches[0].text.length, matches[0].text.includes('needle'), skipped]).toEqual([500, true, 1])
})

test("a search sees neither Sluice's state nor what is outside", async () => {
  const { value, code, at } = await mount()
  symlinkSync('../outside', at('out'))
  symlinkSync('../outside/b.txt', at('file'))
  expect((await value('glob', { pattern: '**' })).paths).toEqual([])
  expect((await value('grep', { pattern: 'secret' })).matches).toEqual([])
  for (const pattern of ['../outside/*', 'out/*', 'state/*', `${at('..')}/**`]) {
    expect(await code('glob', { pattern })).toBe('SANDBOX_DENIED')
  }
})

test('a pattern that never finishes is stopped, and the host goes on meanwhile', async () => {
  const { code, value } = await mount({ ['a'.repeat(200)]: `${'a'.repeat(200)}!`, b: 'b' }, { searchTimeoutMs: 1000 })
  const searches = [code('grep', { pattern: '(a+)+$' }), code('glob', { pattern: `${'*a'.repeat(30)}b` })]
  expect(await Promise.race([value('read', { path: 'b' }), ...searches])).toMatchObject({ content: 'b' })
  expect(await Promise.all(searches)).toEqual(['TIMEOUT', 'TIMEOUT'])
})

test('a bad pattern or path is explained', async () => {
  const { call } = await mount()
  expect((await call('grep', { pattern: '(' })).error.message).toContain('set literal')
  expect((await call('glob', { pattern: '*', path: 'none' })).error.message).toContain('does not exist')
})
