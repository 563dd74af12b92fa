import { createScope } from '@sluice/core'
import { Session } from '@sluice/session'
import { Context } from 'cordis'
import { expect, it, vi } from 'vitest'
import { Approval } from '../src/index.ts'

async function setup() {
  const ctx = new Context()
  await ctx.plugin(Approval)
  const agent = { id: 'agent', session: new Session({ id: 'session', createdAt: 0 }) }
  agent.ctx = createScope(ctx, agent).ctx
  const question = { callId: 'call', name: 'remove', arguments: { path: 'a' }, reason: 'it deletes', agent }
  const ask = (signal = new AbortController().signal) => ctx.approval.request({ ...question, signal })
  const logged = (type) => agent.session.snapshotEvents().flatMap((event) => (event.type === type ? [event.data] : []))
  return { ctx, agent, ask, logged }
}

it.each(['allowed-once', 'rejected', 'cancelled', 'unavailable'])('logs the answer %s', async (outcome) => {
  const { ctx, ask, logged } = await setup()
  ctx.on('approval/request', async () => outcome)
  expect(await ask()).toBe(outcome)
  const [asked] = logged('approval/asked')
  expect(asked).toMatchObject({ callId: 'call', name: 'remove', arguments: { path: 'a' }, reason: 'it deletes' })
  expect(logged('approval/decided')).toMatchObject([{ id: asked.id, callId: 'call', outcome }])
})

it.each([
  ['passes the question on', (_request, next) => next()],
  ['throws', () => Promise.reject(new Error('broken'))],
  ['answers with something else', async () => true],
])('is unavailable when the only listener %s', async (_, listener) => {
  const { ctx, ask } = await setup()
  ctx.on('approval/request', listener)
  expect(await ask()).toBe('unavailable')
})

it('cancels an open question on abort, whatever is answered later', async () => {
  const { ctx, ask, logged } = await setup()
  const controller = new AbortController()
  ctx.on('approval/request', ({ signal }) => {
    return new Promise((resolve) => signal.addEventListener('abort', () => resolve('allowed-once')))
  })
  const outcome = ask(controller.signal)
  controller.abort()
  expect(await outcome).toBe('cancelled')
  expect(logged('approval/decided')).toMatchObject([{ outcome: 'cancelled' }])
})

it('asks nobody after an abort', async () => {
  const { ctx, ask } = await setup()
  const approver = vi.fn()
  ctx.on('approval/request', approver)
  expect(await ask(AbortSignal.abort())).toBe('cancelled')
  expect(approver).not.toHaveBeenCalled()
})

it("asks the agent's approver, and not a sibling's", async () => {
  const { ctx, agent, ask } = await setup()
  createScope(ctx, {}).ctx.on('approval/request', async () => 'allowed-once')
  agent.ctx.on('approval/request', async () => 'rejected')
  expect(await ask()).toBe('rejected')
})
