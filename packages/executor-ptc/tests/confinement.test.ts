import { SandboxPolicyService, setSandboxMode } from '@sluice/sandbox-policy'
import { describe, expect, it, vi } from 'vitest'
import { codeOf, mountPtc, program, said, scripted, scriptedRuntime, tool, untilAbort } from './harness.ts'

const WIDER = { sandbox_permissions: 'workspace-write', justification: 'It saves a report.' }

async function setup({ mode = 'read-only', answer = 'allowed-once', ...options } = {}) {
  const mounted = await mountPtc({ traits: { sandboxMode: mode }, ...options })
  const { ctx, agent, call, runtime } = mounted
  await ctx.plugin(SandboxPolicyService, { mode, workspaceRoot: '/project' })
  const approver = vi.fn(async () => answer)
  ctx.on('approval/request', approver)
  const runWith = (extra, args = program(() => 1)) => call('run_code', { ...args, ...extra }, { agent })
  return { ...mounted, approver, runWith, lastSpec: () => runtime.run.mock.lastCall[0] }
}

describe('a confined runtime', () => {
  it("gets its session's mode, and an agentless run the deployment's", async () => {
    const { agent, run, lastSpec } = await setup()
    setSandboxMode(agent.session, 'workspace-write')
    await run(() => 1)
    expect(lastSpec().sandboxPolicy).toEqual({ mode: 'workspace-write', workspaceRoot: '/project' })
    await run(() => 1, { agent: undefined })
    expect(lastSpec().sandboxPolicy.mode).toBe('read-only')
  })

  it('is not run without the policy service', async () => {
    const { run, runtime } = await mountPtc({ traits: { sandboxMode: 'read-only' } })
    expect(said(await run(() => 1))).toContain('SandboxPolicyService')
    expect(runtime.run).not.toHaveBeenCalled()
  })

  it('is alone in advertising and accepting sandbox_permissions', async () => {
    const confined = await setup()
    expect((await confined.runCodeSchema()).parameters.properties).toHaveProperty('sandbox_permissions')
    const plain = await setup({ traits: {} })
    expect((await plain.runCodeSchema()).parameters.properties).not.toHaveProperty('sandbox_permissions')
    expect(codeOf(await plain.runWith(WIDER))).toBe('INVALID_ARGS')
    expect(plain.approver).not.toHaveBeenCalled()
  })
})

describe('widening', () => {
  it.each([
    ['no justification', { sandbox_permissions: 'danger-full-access' }],
    ['a blank justification', { sandbox_permissions: 'danger-full-access', justification: ' ' }],
    ['a justification alone', { justification: 'Because.' }],
    ['a narrower mode', { ...WIDER, sandbox_permissions: 'read-only' }],
  ])('with %s is refused without asking', async (_, extra) => {
    const { runWith, approver, runtime } = await setup({ mode: 'workspace-write' })
    expect(codeOf(await runWith(extra))).toBe('INVALID_ARGS')
    expect(approver).not.toHaveBeenCalled()
    expect(runtime.run).not.toHaveBeenCalled()
  })

  it('to the current mode asks nobody and keeps the state owner', async () => {
    const { runWith, approver, lastSpec, agent } = await setup({ mode: 'workspace-write' })
    await runWith(WIDER)
    expect(approver).not.toHaveBeenCalled()
    expect(lastSpec().stateOwner).toBe(agent)
  })

  it('shows the real arguments, lasts one run and has no state owner', async () => {
    const { runWith, approver, lastSpec, agent } = await setup()
    const args = program(() => 1)
    await runWith(WIDER, args)
    expect(approver.mock.lastCall[0].arguments).toEqual({ ...args, ...WIDER })
    expect(lastSpec().sandboxPolicy.mode).toBe('workspace-write')
    expect(lastSpec()).not.toHaveProperty('stateOwner')
    await runWith({})
    expect(lastSpec()).toMatchObject({ sandboxPolicy: { mode: 'read-only' }, stateOwner: agent })
  })

  it.each(['rejected', 'cancelled', 'unavailable'])('that is %s never touches the runtime', async (answer) => {
    const { runWith, runtime } = await setup({ answer })
    expect((await runWith(WIDER)).isError).toBe(true)
    expect(runtime.run).not.toHaveBeenCalled()
  })

  it('leaves inner tools to ask for themselves', async () => {
    const { runWith, approver } = await setup({ policy: {}, tools: [tool('save', { readOnly: false })] })
    await runWith(
      WIDER,
      program((tools) => tools.save({})),
    )
    expect(approver.mock.calls.map(([{ name }]) => name)).toEqual(['run_code', 'save'])
  })

  it("is cancelled by a change of the session's mode", async () => {
    const { runWith, approver, agent, runtime } = await setup()
    approver.mockImplementation(async ({ signal }) => {
      setSandboxMode(agent.session, 'danger-full-access')
      await untilAbort(signal)
      return 'allowed-once'
    })
    expect((await runWith(WIDER)).isError).toBe(true)
    const decided = agent.session.snapshotEvents().find(({ type }) => type === 'approval/decided')
    expect(decided.data.outcome).toBe('cancelled')
    expect(runtime.run).not.toHaveBeenCalled()
  })
})

describe("the sandbox's report", () => {
  it.each([
    ['failed', { error: { kind: 'exception', message: 'No.' }, sandbox: { mode: 'read-only', denied: false } }],
    ['was cancelled before an engine could report', { error: { kind: 'abort', message: 'No.' } }],
  ])('names the mode in the text of a run that %s', async (_, outcome) => {
    const { error } = await (await setup()).runScript(() => outcome)
    expect(error.message).toContain('Sandbox mode: read-only.')
  })

  const error = { kind: 'exception', message: 'It failed.' }

  it('is in the value of a success, and adds no text when all went well', async () => {
    const sandbox = { mode: 'read-only', denied: false, enforcement: 'full' }
    const result = await (await setup()).runScript(() => ({ value: 1, sandbox }))
    expect(result.value).toEqual({ logs: [], result: 1, sandbox })
    expect(said(result)).toBe('1')
  })

  it.each([{ value: 1 }, { error }])('warns after a denial, and nothing is retried: %j', async (outcome) => {
    const { runWith, runtime, approver } = await setup()
    const sandbox = { mode: 'read-only', denied: true, enforcement: 'partial' }
    const result = await runWith(
      {},
      scripted(() => ({ ...outcome, sandbox })),
    )
    expect(result.meta.sandbox).toEqual(sandbox)
    expect(said(result)).toMatch(/denied.*Earlier effects may stand.*partial/s)
    expect(runtime.run).toHaveBeenCalledOnce()
    expect(approver).not.toHaveBeenCalled()
  })
})

it("a scope whose runtime is withdrawn does not fall back to the deployment's", async () => {
  const { agent, run, runtime } = await mountPtc()
  const own = await agent.ctx.plugin(scriptedRuntime())
  await own.dispose()
  await expect(run(() => 1)).rejects.toThrow('No PTC runtime')
  expect(runtime.run).not.toHaveBeenCalled()
})
