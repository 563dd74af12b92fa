import { execFileSync } from 'node:child_process'
import { chmodSync, linkSync, lstatSync, readdirSync, symlinkSync } from 'node:fs'
import { setSandboxMode } from '@sluice/sandbox-policy'
import { Session } from '@sluice/session'
import { describe, expect, test } from 'vitest'
import { mount } from './harness.ts'

test('the config picks the tools, and only those that read are read-only', async () => {
  const listed = ({ ctx }) => ctx.tools.definitions().map(({ name, readOnly }) => `${name}${readOnly ? '' : '!'}`)
  const all = ['edit!', 'glob', 'grep', 'read', 'shell!', 'write!']
  expect(listed(await mount())).toEqual(all.map((name) => `workspace.${name}`))
  expect(listed(await mount({}, { tools: ['read'] }))).toEqual(['workspace.read'])
})

describe('read', () => {
  test('keeps line endings, drops a byte order mark, and pages by line', async () => {
    const { value } = await mount({ 'a.txt': '\uFEFFone\r\ntwo\r\nthree', empty: '' })
    const read = (args) => value('read', { path: 'a.txt', ...args })
    expect(await read()).toEqual({ path: 'a.txt', size: 18, content: 'one\r\ntwo\r\nthree' })
    expect(await read({ offset: 2, limit: 1 })).toMatchObject({ content: 'two\r\n', nextOffset: 3 })
    expect(await read({ offset: 3, limit: 1 })).toEqual({ path: 'a.txt', size: 18, content: 'three' })
    expect([(await read({ offset: 9 })).content, (await read({ path: 'empty' })).content]).toEqual(['', ''])
  })

  test('gives all of a large file, a page at a time', async () => {
    const text = Array.from({ length: 60_000 }, (_, index) => `línea ${index} 🌊\n`).join('')
    const { value } = await mount({ big: text })
    const pages = []
    for (let offset = 1; offset; offset = pages.at(-1).nextOffset)
      pages.push(await value('read', { path: 'big', offset }))
    expect(pages).toHaveLength(5)
    expect(pages.map(({ content }) => content).join('') === text).toBe(true)
  })

  test('says when it cuts a line or replaces bytes', async () => {
    const { value } = await mount({ long: `a${'🌊'.repeat(100_000)}\nnext`, latin: Buffer.from('café', 'latin1') })
    const page = await value('read', { path: 'long' })
    expect([page.lineCut, page.nextOffset, page.content.slice(-2)]).toEqual([true, 2, '🌊'])
    expect(await value('read', { path: 'latin' })).toMatchObject({ lossy: true })
  })

  test('refuses what is not a text file, without waiting on a pipe', async () => {
    const { code, call, at } = await mount({ binary: Buffer.from([1, 0, 2]), 'folder/a': '' })
    execFileSync('mkfifo', [at('pipe')])
    symlinkSync('loop', at('loop'))
    const codes = await Promise.all(['binary', 'folder', 'pipe', 'loop', 'a\0'].map((path) => code('read', { path })))
    expect(codes).toEqual(['NOT_TEXT', 'NOT_A_FILE', 'NOT_A_FILE', 'ELOOP', 'INVALID_ARGS'])
    expect((await call('read', { path: 'none' })).error.message).toMatch(/^none does not exist/)
  })
})

describe('write', () => {
  test('makes folders, and leaves no draft', async () => {
    const { value, contentOf, at } = await mount()
    expect(await value('write', { path: 'a/b/c', content: 'é' })).toEqual({ path: 'a/b/c', size: 2, created: true })
    expect([contentOf('a/b/c'), readdirSync(at('a/b'))]).toEqual(['é', ['c']])
  })

  test('keeps permissions, a byte order mark and a link, and changes no other name of the file', async () => {
    const { value, contentOf, at } = await mount({ script: '\uFEFFold' })
    chmodSync(at('script'), 0o751)
    symlinkSync('script', at('link'))
    linkSync(at('script'), at('twin'))
    expect(await value('write', { path: 'link', content: 'new' })).toMatchObject({ path: 'script', created: false })
    expect([contentOf('link'), contentOf('twin')]).toEqual(['\uFEFFnew', '\uFEFFold'])
    expect([lstatSync(at('script')).mode & 0o777, lstatSync(at('link')).isSymbolicLink()]).toEqual([0o751, true])
  })

  test('refuses a read-only file, a folder, and text that is too large', async () => {
    const { code, at } = await mount({ 'folder/a': '' })
    chmodSync(at('folder/a'), 0o444)
    expect(await code('write', { path: 'folder/a', content: '' })).toBe('EACCES')
    expect(await code('write', { path: 'folder', content: '' })).toBe('NOT_A_FILE')
    expect(await code('write', { path: 'big', content: 'x'.repeat(2 ** 24 + 1) })).toBe('TOO_LARGE')
  })
})

describe('edit', () => {
  test.each([
    ['a b', { oldText: 'b', newText: '$& $1' }, 'a $& $1'],
    ['\uFEFFa\r\nb\r\n', { oldText: 'a\nb', newText: 'a\nx\nb' }, '\uFEFFa\r\nx\r\nb\r\n'],
    ['a\r\nb\r\n', { oldText: 'b', newText: 'b\nc' }, 'a\r\nb\r\nc\r\n'],
    ['a\r\nb\nc\n', { oldText: 'b\nc', newText: 'c\nb' }, 'a\r\nc\nb\n'],
    ['a\r\nb\r\n', { oldText: '\r\n', newText: '\n', replaceAll: true }, 'a\nb\n'],
  ])('of %j with %j gives %j', async (before, args, after) => {
    const { value, contentOf } = await mount({ file: before })
    await value('edit', { path: 'file', ...args })
    expect(contentOf('file')).toBe(after)
  })

  test.each([
    ['abc', { oldText: 'x' }, 'NO_MATCH'],
    ['aaa', { oldText: 'aa' }, 'AMBIGUOUS_MATCH'],
    [Buffer.from('café', 'latin1'), { oldText: 'c' }, 'NOT_TEXT'],
    ['a'.repeat(9999), { oldText: 'a', newText: 'b'.repeat(9999), replaceAll: true }, 'TOO_LARGE'],
  ])('refuses case %#', async (file, args, expected) => {
    const { code } = await mount({ file })
    expect(await code('edit', { path: 'file', newText: '', ...args })).toBe(expected)
  })

  test('loses nothing when two runs edit one file', async () => {
    const { value, contentOf } = await mount({ file: 'abcd' })
    await Promise.all([...'abcd'].map((oldText) => value('edit', { path: 'file', oldText, newText: '-' })))
    expect(contentOf('file')).toBe('----')
  })
})

describe('the mode', () => {
  const DENIED = 'SANDBOX_DENIED'

  test("is the session's, and read-only refuses writes", async () => {
    const { ctx, code } = await mount({ a: 'a' }, { mode: 'read-only' })
    expect(await code('write', { path: 'a', content: '' })).toBe(DENIED)
    expect(await code('edit', { path: 'a', oldText: 'a', newText: '' })).toBe(DENIED)
    const agent = { id: 'agent', ctx, session: new Session({ id: 'session', createdAt: 0 }) }
    setSandboxMode(agent.session, 'workspace-write')
    expect(await code('write', { path: 'a', content: '' }, { agent })).toBeUndefined()
  })

  test.each([
    ['workspace-write', DENIED],
    ['danger-full-access', undefined],
  ])('%s decides about what is outside, by any path', async (mode, expected) => {
    const { code, at } = await mount({ '../ws-twin/b.txt': '' }, { mode })
    symlinkSync('../outside', at('out'))
    symlinkSync('../outside/new', at('dangling'))
    for (const path of ['../outside/b.txt', at('../outside/b.txt'), '../ws-twin/b.txt', 'out/b.txt', 'dangling']) {
      expect([await code('write', { path, content: '' }), await code('read', { path })]).toEqual([expected, expected])
    }
  })

  test.each(['workspace-write', 'danger-full-access'])("%s never opens Sluice's own files", async (mode) => {
    const { code, at } = await mount({}, { mode })
    symlinkSync('sluice.yml', at('alias'))
    for (const path of ['sluice.yml', 'SLUICE.yml', 'alias', 'sluice.yml/x', 'state/new']) {
      expect(await code('write', { path, content: '' })).toBe(DENIED)
    }
    for (const path of ['state/log', '/proc/self/status']) expect(await code('read', { path })).toBe(DENIED)
  })

  test('workspace-write keeps git hooks closed, also those of a repository that is nested or not made yet', async () => {
    const { code } = await mount()
    for (const path of ['.git/hooks/x', 'sub/.git/config'])
      expect(await code('write', { path, content: '' })).toBe(DENIED)
    expect(await code('write', { path: '.gitignore', content: '' })).toBeUndefined()
  })
})
