import { expect, it } from 'vitest'
import { check, lacksCheckers } from './python.ts'

it.skipIf(lacksCheckers()).each([
  ['ruff', ['check']],
  ['ruff', ['format', '--check']],
  ['mypy', ['--strict']],
])('the guest passes %s %j', { timeout: 300_000 }, (tool, args) => {
  expect(check(tool, args)).toBe('')
})
