import { describe, expect, it } from 'vitest'
import { CallHistory, compileRules, Policy, PolicyConfig } from '../src/internal.ts'

const user = { id: 'local', groups: [] }
const decide = (rules, args, { history = new CallHistory(), isHarmless = false } = {}) =>
  new Policy([compileRules(rules)]).decide('shop.refund', isHarmless, { args, user, history })
const holds = (when, args, options) => decide({ allow: [{ tool: 'shop.*', when }] }, args, options).ruling === 'allow'

describe('a condition', () => {
  it.each([
    ['args.n <= 100', true],
    ['args.n == 100 && 100 == args.n && args.n in [1, 100]', true],
    ['args.n * 2 + 1 > 200 && 200 - args.n == 100 && args.n % 3 == 1 && args.n / 8 == 12.5', true],
    ['args.n < 99.5', false],
    ['user.id == "local" && size(user.groups) == 0', true],
    ['has(args.note)', false],
    ['args.to.all(address, address.matches("@example[.]com$"))', true],
  ])('%s is %s', (when, expected) => {
    expect(holds(when, { n: 100, to: ['a@example.com'] })).toBe(expected)
  })

  it.each([
    ['out/a.txt', 'out', true],
    ['./out//b/../a.txt', './out/', true],
    ['out', 'out', true],
    ['a.txt', '.', true],
    ['/srv/out/a', '/srv/out', true],
    ['/../srv/a', '/srv', true],
    ['C:/out/a', 'C:/out', true],
    ['out/../a.txt', 'out', false],
    ['out/../../out/a.txt', 'out', false],
    ['outer/a.txt', 'out', false],
    ['/out/a.txt', 'out', false],
    ['out/a.txt', '/out', false],
    ['../a.txt', '.', false],
    ['../../a.txt', '..', false],
    ['/etc/passwd', '.', false],
    ['~/.ssh/id', '.', false],
    ['C:/a', '.', false],
    ['out/..\\..\\a.txt', 'out', false],
    ['out\\a.txt', 'out', false],
  ])('within(%j, %j) is %s', (path, folder, expected) => {
    expect(holds('within(args.path, args.folder)', { path, folder })).toBe(expected)
  })

  it('counts and sees calls by pattern', () => {
    const history = new CallHistory(new Set(['web.fetch']))
    for (const name of ['shop.refund', 'shop.refund', 'shop.get']) history.add(name)
    const when =
      'count("shop.refund") == 2 && count("shop.*") == 3 && count("web.*") == 0 && seen("web.*") && !seen("mail.*")'
    expect(holds(when, {}, { history })).toBe(true)
  })

  it('matches in linear time, whatever the text', () => {
    expect(holds('args.text.matches("^(a+)+$")', { text: `${'a'.repeat(5000)}!` })).toBe(false)
  })

  it.each([{}, { amount: '5' }, { amount: null }])(
    'that cannot be evaluated for %j never allows, and denies or asks',
    (args) => {
      const rule = [{ tool: '*', when: 'args.amount < 100' }]
      const reason = expect.stringContaining('cannot be evaluated')
      expect(decide({ allow: rule }, args)).toEqual({ ruling: 'ask' })
      expect(decide({ allow: ['*'], ask: rule }, args)).toEqual({
        ruling: 'ask',
        reason,
        rule: 'ask * when args.amount < 100',
      })
      expect(decide({ allow: ['*'], deny: rule }, args, { isHarmless: true })).toEqual({
        ruling: 'deny',
        reason,
        rule: 'deny * when args.amount < 100',
      })
    },
  )

  it('that gives something other than true or false does not allow', () => {
    expect(holds('args.ok', { ok: 'yes' })).toBe(false)
  })

  it.each([
    ['args.amount <', 'character 14'],
    ['args.a == 1 && amount > 1', 'character 16: Unknown variable: amount'],
    ['size(args)', 'must be true or false'],
    ['sen("web.*")', 'character 1'],
    ['args.a.matches("(")', 'character 16'],
    ['args.a.matches(args.b)', 'text in quotes'],
  ])('%s is refused, with its position', (when, message) => {
    const [issue] = PolicyConfig.safeParse({ deny: ['a', { tool: 'b', when }] }).error.issues
    expect(issue).toMatchObject({ path: ['deny', 1, 'when'], message: expect.stringContaining(message) })
  })
})

describe('rules', () => {
  const rules = {
    allow: ['shop.*'],
    ask: [{ tool: 'shop.refund', when: 'args.amount > 100', reason: 'It is a large refund' }],
    deny: [{ tool: 'shop.*', when: 'args.amount > 1000' }],
  }

  it('go from deny to ask to allow', () => {
    expect([5, 500, 5000].map((amount) => decide(rules, { amount }))).toEqual([
      { ruling: 'allow', rule: 'allow shop.*' },
      { ruling: 'ask', reason: 'It is a large refund', rule: 'ask shop.refund when args.amount > 100' },
      { ruling: 'deny', reason: 'it meets the rule `args.amount > 1000`', rule: 'deny shop.* when args.amount > 1000' },
    ])
  })

  it('hide no tool by a condition, and promise nothing that depends on one', () => {
    expect(new Policy([compileRules(rules)]).ruling('shop.get', true)).toBe('ask')
  })

  it('of an inner scope neither allow nor mark', () => {
    const policy = new Policy([], [compileRules({ allow: ['*'], readOnly: ['*'] })])
    expect([policy.decide('a', false), policy.marksReadOnly('a')]).toEqual([{ ruling: 'ask' }, false])
  })
})
