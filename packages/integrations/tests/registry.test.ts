import { expect, it, vi } from 'vitest'
import { outsideRange } from '../src/frameworks.ts'
import { active, available, instrument, uninstrument } from '../src/index.ts'
import { ORIGINAL, observe, patch } from '../src/patch.ts'
import { Registry } from '../src/registry.ts'
import { setEnv, warnings } from './harness.ts'

const fake = (name, install = () => {}, more = {}) => {
  return { name, package: 'zod', tested: '4.0.0', load: async () => ({ install }), ...more }
}
const boom = () => {
  throw new Error('boom')
}

it('loads no framework itself, and with no name instruments only those that are loaded', async () => {
  const told = warnings()
  expect(await instrument()).toEqual([])
  for (const name of available()) expect(told.join()).toContain(`instrument('${name}')`)
  await import('ai')
  expect(await instrument()).toEqual(['ai-sdk'])
  expect(uninstrument()).toEqual(['ai-sdk'])
})

it('reads names loosely, installs once, and lists the valid names for an unknown one', async () => {
  const told = warnings()
  expect(await Promise.all([instrument(' AI_SDK '), instrument('aisdk')])).toEqual([['ai-sdk'], []])
  expect([await instrument('ai-sdk'), active()]).toEqual([[], ['ai-sdk']])
  await expect(instrument('crew')).rejects.toThrow('langchain, llamaindex, ai-sdk, openai-agents, mastra')
  expect([uninstrument('crew'), told.length]).toEqual([[], 1])
  expect([uninstrument('Ai-Sdk'), active()]).toEqual([['ai-sdk'], []])
})

it('skips a malformed adapter, rolls back one that fails halfway, and goes on', async () => {
  const [told, undo] = [warnings(), vi.fn()]
  const registry = new Registry([fake('malformed', 7), fake('half', (host) => boom(host.onRemove(undo))), fake('good')])
  expect(await registry.instrument()).toEqual(['good'])
  expect([told.length, undo.mock.calls.length]).toEqual([2, 1])
  setEnv('SLUICE_STRICT')
  await expect(registry.instrument('half')).rejects.toThrow('boom')
})

it('names the command that installs a missing framework', async () => {
  const registry = new Registry([fake('gone', undefined, { package: 'not-installed-here' })])
  await expect(registry.instrument('gone')).rejects.toThrow('npm install not-installed-here')
})

it('warns once of an untested version, and disables only the hook whose probe failed', async () => {
  const [told, found] = [warnings(), []]
  const install = (host) => found.push(host.probe('old', undefined), host.probe('new', boom))
  const registry = new Registry([fake('next', undefined, { tested: '99.0.0' }), fake('partial', install)])
  await registry.instrument()
  registry.uninstrument('next')
  expect(await registry.instrument('next')).toEqual(['next'])
  expect(found).toEqual([false, true])
  expect(told).toEqual([expect.stringContaining('older than'), expect.stringContaining('has no old')])
})

it('throws for incompatibility alone under SLUICE_STRICT_INTEGRATIONS, and rolls back', async () => {
  const [, undo] = [warnings(), vi.fn()]
  setEnv('SLUICE_STRICT_INTEGRATIONS')
  const registry = new Registry([fake('old', (host) => host.probe('hook', host.onRemove(undo))), fake('bad', boom)])
  await expect(registry.instrument('old')).rejects.toThrow('has no hook')
  expect([undo.mock.calls.length, await registry.instrument('bad'), registry.active()]).toEqual([1, [], []])
})

it('restores the very same method, deletes an inherited one, and leaves a later patch alone', () => {
  const told = warnings()
  const target = { boom }
  const unpatch = patch(target, 'boom', () => () => {})
  expect([target.boom.name, target.boom[ORIGINAL]]).toEqual(['boom', boom])
  unpatch()
  patch(target, 'toString', () => () => '')()
  expect(Object.getOwnPropertyNames(target)).toEqual(['boom'])
  expect(target.boom).toBe(boom)

  const declined = patch(target, 'boom', () => () => {})
  target.boom = Math.abs
  declined()
  expect([target.boom, told.length]).toEqual([Math.abs, 1])
})

it('gives the same value or error whatever hooks do, and hands on what before returned', async () => {
  warnings()
  const abort = new DOMException('stop', 'AbortError')
  const broken = { before: boom, after: boom, onError: boom }
  expect(observe(() => abort, broken)()).toBe(abort)
  await expect(observe(() => Promise.reject(abort), broken)()).rejects.toBe(abort)
  const hooks = { before: () => 'state', after: vi.fn(), onError: vi.fn() }
  await observe(async () => 1, hooks)()
  expect(observe(boom, hooks)).toThrow('boom')
  expect([hooks.after.mock.calls, hooks.onError.mock.calls[0][1]]).toEqual([[[1, 'state']], 'state'])
})

it('warns once of a failing hook with its stack, and switches it off after three failures', () => {
  const [told, before] = [warnings(), vi.fn(boom)]
  const call = observe(() => 1, { before })
  for (let i = 0; i < 5; i++) call()
  expect(before).toHaveBeenCalledTimes(3)
  expect(told).toEqual([expect.stringContaining('registry.test.ts'), expect.stringContaining('switched off')])
  setEnv('SLUICE_STRICT')
  expect(observe(() => 1, { before })).toThrow('boom')
})

it.each([
  ['1.5.1', ['1.5.1', '1.10.0', '1.5.10', 'v1.6', '1.5.1+build-1', '1.6.0-rc.1', 'nightly'], undefined],
  ['1.5.1', ['1.5.0', '1.4.99', '0.99.0', '1.5.1-rc.1', '1'], 'older'],
  ['1.5.1', ['2.0.0', '10.5.1', '2.0.0-beta'], 'newer'],
  ['0.12.1', ['0.12.10'], undefined],
  ['0.12.1', ['0.9.0', '0.2.0'], 'older'],
  ['0.12.1', ['0.13.0', '0.120.0', '1.12.1'], 'newer'],
])('with %s tested, finds %j %s', (tested, versions, expected) => {
  expect(versions.map((version) => outsideRange(version, tested))).toEqual(versions.map(() => expected))
})

it('warns of an unknown option and of options that come too late, and refuses a bad value', async () => {
  const [told, registry] = [warnings(), new Registry([fake('one')])]
  await expect(registry.instrument('one', { captureContent: 'false' })).rejects.toThrow('captureContent')
  expect(await registry.instrument('one', { capture: false, sessionId: 's' })).toEqual(['one'])
  await registry.instrument('one', { sessionId: 's' })
  await registry.instrument('one', { captureContent: false })
  expect(told).toEqual([expect.stringMatching(/ignores capture\..*captureContent/), expect.stringContaining('already')])
})

it("lets a hook's or an adapter's AbortError through, and never switches the hook off for it", async () => {
  const abort = () => AbortSignal.abort().throwIfAborted()
  const call = observe(() => 1, { before: abort })
  for (let i = 0; i < 5; i++) expect(call).toThrow('aborted')
  await expect(observe(async () => 1, { after: abort })()).rejects.toThrow('aborted')
  await expect(new Registry([fake('one', abort)]).instrument()).rejects.toThrow('aborted')
})
