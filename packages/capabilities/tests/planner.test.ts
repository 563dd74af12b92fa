import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { POLICY_DIGEST } from '../src/planner/policy.ts'
import { select } from '../src/planner/select.ts'
import { remote, skill, withCatalog } from './harness.ts'

const indexOf = (servers) =>
  withCatalog({ 'index.json': { servers } }, { sources: (folder) => [join(folder, 'index.json')] })

test('each part of a task gets one entry, and a near copy gets none', async () => {
  const { picks } = await withCatalog({
    'a/SKILL.md': skill('tides', 'Predicts ocean tides.'),
    'b/SKILL.md': skill('tides-too', 'Predicts ocean tides.', 'Long. '.repeat(2000)),
    'c/SKILL.md': skill('knots', 'Ties sailing knots.'),
    'd/SKILL.md': skill('bread', 'Bakes bread.'),
  })
  expect((await picks('ocean tides and sailing knots')).sort()).toEqual(['skill:knots', 'skill:tides'])
})

test('it abstains with a code when nothing matches, or nothing matches enough', async () => {
  const { capabilities } = await indexOf([remote('a/tides', 'Predicts ocean tides for any harbour.')])
  expect(await capabilities.plan('Bake bread')).toMatchObject({
    status: 'abstained',
    code: 'no-match',
    capabilities: [],
  })
  const passing = 'Rename the ocean variable in every source file, run the linter, fix its warnings and commit'
  expect(await capabilities.plan(passing)).toMatchObject({ status: 'abstained', code: 'not-worth-it' })
})

test('it ranks at most 512, after dropping those that lack trust or credentials', async () => {
  const locked = { headers: [{ name: 'Key', isRequired: true }] }
  const servers = Array.from({ length: 1200 }, (_, index) =>
    remote(`p${index}/tides`, 'Predicts ocean tides.', ...(index < 600 ? [undefined, locked] : [])),
  )
  const { capabilities } = await indexOf([
    ...servers,
    remote('a/moon', 'Moon phases.', 'http://example.invalid'),
    remote('a/stars', 'Stars.', undefined, locked),
  ])
  const { audit } = await capabilities.plan('ocean tides')
  expect(audit).toMatchObject({ policy: POLICY_DIGEST, poolSize: 512 })
  expect(audit.evaluations).toBeGreaterThanOrEqual(512)
  expect((await capabilities.plan('moon')).audit.dropped[0].reason).toContain('not an https URL')
  expect((await capabilities.plan('stars')).audit.dropped[0].reason).toContain('MCP_STARS_KEY')
  vi.stubEnv('MCP_STARS_KEY', 'secret')
  expect((await capabilities.plan('stars')).status).toBe('ready')
})

test('it picks at most five', () => {
  const pool = [...'abcdefg'].map((word, index) => ({ benefit: 100 + index, relevance: 500, matched: [word] }))
  expect(select(pool).picked).toEqual(pool.slice(2).toReversed())
})

test('an exchange undoes a greedy choice that shuts out two better ones', () => {
  const pool = [
    { benefit: 500, relevance: 900, matched: ['a', 'b'] },
    { benefit: 400, relevance: 800, matched: ['a'] },
    { benefit: 300, relevance: 700, matched: ['b'] },
  ]
  expect(select(pool).picked).toEqual(pool.slice(1))
})

test('a request without spaces finds its entry', async () => {
  const { picks } = await withCatalog({ 'a/SKILL.md': skill('天气', '查询天气预报') })
  expect(await picks('明天的天气预报')).toEqual(['skill:天气'])
})
