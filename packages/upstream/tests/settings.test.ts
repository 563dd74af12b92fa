import { expect, test } from 'vitest'
import { expander, toolFilter } from '../src/internal.ts'

test.each([
  [{}, ['get_a', 'get.b', 'set_a']],
  [{ includeTools: [] }, []],
  [{ includeTools: ['get*'], excludeTools: ['get_a'] }, ['get.b']],
  [{ excludeTools: ['*_a', 'get'] }, ['get.b']],
  [{ includeTools: ['get.a'] }, []],
])('%j offers %j', (entry, offered) => {
  expect(['get_a', 'get.b', 'set_a'].filter(toolFilter(entry))).toEqual(offered)
})

test('a variable without a value is refused by name, unless the caller has a text for it', () => {
  const options = { env: { A: 'a' }, workspaceFolder: '/work/shop' }
  expect(() => expander(options)('${A}${B}')).toThrow('variable B is not set')
  expect(() => expander(options)('${constructor}')).toThrow('variable constructor is not set')
  const keeping = expander({ ...options, missing: ({ text }) => text })
  expect(keeping('${A} ${B} ${B:-b} ${input:key} ${workspaceFolderBasename}')).toBe('a ${B} b ${input:key} shop')
})
