import { Approval } from '@sluice/approval'
import { Session } from '@sluice/session'
import { describe, expect, test, vi } from 'vitest'
import { SandboxConfig, setSandboxMode } from '../src/index.ts'
import { describeSandbox, looksDenied } from '../src/internal.ts'
import { setup } from './harness.ts'

const newSession = (events) => new Session({ id: 'session', createdAt: 0 }, events)

test('the config defaults to read-only, and refuses what it does not know', () => {
  expect(SandboxConfig.parse(undefined)).toEqual({ mode: 'read-only', workspaceRoot: '.' })
  expect([{ mode: 'write' }, { root: '.' }].map((each) => SandboxConfig.safeParse(each).success)).toEqual([
    false,
    false,
  ])
})

test("a session's mode is its own, survives a reload, and is found without reading the log again", async () => {
  const { ctx, at } = await setup()
  const session = newSession()
  const snapshots = vi.spyOn(session, 'snapshotEvents')
  const modeOf = (session) => ctx.sandboxPolicy.resolve({ session }).mode
  expect(modeOf(session)).toBe('read-only')
  setSandboxMode(session, 'workspace-write')
  expect([modeOf(session), modeOf(newSession())]).toEqual(['workspace-write', 'read-only'])
  expect(snapshots).toHaveBeenCalledOnce()
  expect(modeOf(newSession(session.snapshotEvents()))).toBe('workspace-write')
  expect(ctx.sandboxPolicy.resolve()).toEqual({ mode: 'read-only', workspaceRoot: at('ws') })
  expect(() => setSandboxMode(session, 'all')).toThrow('not a sandbox mode')
})

describe('widening', () => {
  const WIDER = { code: 'x', sandbox_permissions: 'danger-full-access', justification: 'to install' }

  async function asking(answer, mode = 'workspace-write') {
    const { ctx } = await setup({ mode })
    const approver = vi.fn(answer)
    if (answer) await ctx.plugin(Approval)
    ctx.on('approval/request', approver)
    const session = newSession()
    const context = { callId: 'call', signal: new AbortController().signal, session }
    const authorize = (args) => ctx.sandboxPolicy.authorize({ name: 'run_code', arguments: args, context })
    return { authorize, approver, session }
  }

  test('shows the approver the real arguments, and holds for one call', async () => {
    const { authorize, approver } = await asking(async () => 'allowed-once')
    expect(await authorize(WIDER)).toMatchObject({ policy: { mode: 'danger-full-access' }, isWidened: true })
    expect(approver.mock.calls[0][0]).toMatchObject({ callId: 'call', name: 'run_code', arguments: WIDER })
    expect(await authorize({})).toMatchObject({ policy: { mode: 'workspace-write' }, isWidened: false })
  })

  test('to the current mode asks nobody', async () => {
    const { authorize, approver } = await asking(async () => 'rejected')
    expect(await authorize({ ...WIDER, sandbox_permissions: 'workspace-write' })).toMatchObject({ isWidened: false })
    expect(approver).not.toHaveBeenCalled()
  })

  test.each([
    ['read-only', { sandbox_permissions: 'workspace-write' }],
    ['read-only', { sandbox_permissions: 'workspace-write', justification: ' \n' }],
    ['read-only', { justification: 'why' }],
    ['read-only', { sandbox_permissions: 'read-only', justification: 'why' }],
    ['read-only', { sandbox_permissions: 'root', justification: 'why' }],
    ['danger-full-access', { sandbox_permissions: 'workspace-write', justification: 'why' }],
  ])('in %s refuses %j without asking', async (mode, args) => {
    const { authorize, approver } = await asking(async () => 'allowed-once', mode)
    await expect(authorize(args)).rejects.toMatchObject({ code: 'INVALID_ARGS' })
    expect(approver).not.toHaveBeenCalled()
  })

  test.each(['rejected', 'cancelled', 'unavailable', undefined])('is denied when the answer is %s', async (answer) => {
    const { authorize } = await asking(answer && (async () => answer))
    await expect(authorize(WIDER)).rejects.toMatchObject({ code: 'DENIED' })
  })

  test("is cancelled by a change of the session's mode, whatever is answered after it", async () => {
    const answer = Promise.withResolvers()
    const { authorize, approver, session } = await asking(() => answer.promise)
    const authorized = authorize(WIDER)
    setSandboxMode(session, 'read-only')
    answer.resolve('allowed-once')
    await expect(authorized).rejects.toThrow('cancelled')
    expect(approver.mock.calls[0][0].signal.aborted).toBe(true)
    expect(session.snapshotEvents().at(-1)).toMatchObject({ type: 'approval/decided', data: { outcome: 'cancelled' } })
  })
})

test('the note for the model tells of a denial or partial enforcement, and of nothing else', () => {
  const report = { mode: 'read-only', denied: false, enforcement: 'full' }
  expect(describeSandbox(report)).toBeUndefined()
  expect(describeSandbox({ ...report, denied: true })).toMatch(/denied.*Earlier effects may stand/)
  expect(describeSandbox({ ...report, enforcement: 'partial' })).toContain('partial')
  expect(['OSError: [Errno 30] Read-only file system', 'KeyError: 3'].map(looksDenied)).toEqual([true, false])
})
