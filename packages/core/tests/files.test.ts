import { mkdirSync, mkdtempDisposableSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { replaceFile, replacePrivateFile } from '../src/internal.ts'

const scratch = () => mkdtempDisposableSync(join(tmpdir(), 'sluice-files-'))

test("a private file and its new folder are their owner's alone, whatever the old file allowed", async () => {
  using folder = scratch()
  const path = join(folder.path, 'state/tokens.json')
  await replacePrivateFile(path, 'first')
  await replaceFile(path, 'second', { mode: 0o644 })
  expect(statSync(path).mode & 0o777).toBe(0o644)
  await replacePrivateFile(path, 'third')
  expect(readFileSync(path, 'utf8')).toBe('third')
  expect([path, dirname(path)].map((each) => statSync(each).mode & 0o777)).toEqual([0o600, 0o700])
  expect(readdirSync(dirname(path))).toEqual(['tokens.json'])
})

test('a replacement that fails leaves what was there, and no draft', async () => {
  using folder = scratch()
  const path = join(folder.path, 'taken')
  mkdirSync(path)
  writeFileSync(join(path, 'note'), 'kept')
  await expect(replaceFile(path, 'text')).rejects.toThrow('EISDIR')
  expect(readdirSync(folder.path, { recursive: true })).toEqual(['taken', join('taken', 'note')])
})
