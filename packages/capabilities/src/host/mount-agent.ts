import type { ModelAgent, TurnContract } from '@sluice/agent'
import { type SandboxMode, SluiceError } from '@sluice/core'
import { SANDBOX_MODES } from '@sluice/core/internal'
import { setSandboxMode } from '@sluice/sandbox-policy'
import { defineTool, NativeToolExecutor } from '@sluice/tools'
import { passOnSeen } from '@sluice/tools/internal'
import type { Context } from 'cordis'
import { z } from 'zod'
import { decode } from '../files.ts'
import { type AgentPreset, parseAgent } from '../formats/agent.ts'
import { parseYaml } from '../formats/common.ts'
import { definitionOf, type Installed } from '../store/store.ts'
import { addSection } from './mount-skill.ts'

/** A tool that gives a task to a new agent. That agent's scope is inside its caller's, so it has the same user and rules. */
export function mountAgent(ctx: Context, { files }: Installed, claim: (name: string) => string): void {
  const preset = parseAgent(parseYaml(decode(definitionOf('agent', files))))
  const contracts = new WeakMap<object, TurnContract>()
  ctx.on('agent/tools-resolved', ({ agent }, contract) => void contracts.set(agent, contract))

  ctx.tools.register(
    defineTool({
      name: claim(`agent.${preset.name}`),
      description: `Gives a task to another agent, and returns its answer. ${preset.description}`,
      parameters: z.object({ task: z.string().min(1).describe('All that it needs to know: it sees nothing else') }),
      output: { schema: z.string() },
      async execute({ task }, { agent: caller, signal }) {
        const contract = caller && contracts.get(caller)
        if (!contract) throw new SluiceError('Only an agent in a turn can call another.', 'BAD_USAGE')
        await using delegate = await caller.ctx.agents.create({ scope: caller.ctx, title: task })
        await confine(delegate, preset, contract)
        const mode = ctx.get('sandboxPolicy')?.resolve({ session: caller.session }).mode
        if (mode) holdToMode(delegate, narrower(mode, preset.sandbox?.mode), preset.sandbox?.mode)

        passOnSeen(caller.session, delegate.session)
        const outcome = await delegate.send(task, { unattended: true, pauseForApproval: false, signal })
        passOnSeen(delegate.session, caller.session)
        if (outcome.status === 'completed' || outcome.status === 'input-needed') return outcome.text
        const cause = outcome.status === 'failed' ? outcome.error.message : 'cause' in outcome && outcome.cause
        throw new SluiceError(`The agent ${preset.name} did not finish: ${cause}`, 'TOOL_ERROR')
      },
    }),
  )
}

async function confine(
  { ctx }: ModelAgent,
  { tools, policy, prompt, executor }: AgentPreset,
  { schemas }: TurnContract,
): Promise<void> {
  // No more than its caller has in this turn, and no further agents, which could call each other for ever.
  const offered = schemas.filter(({ readOnly }) => readOnly || !tools.readOnly).map(({ name }) => name)
  ctx.tools.restrict({ allow: offered.filter((name) => !name.includes('*')), deny: ['agent.*'] })
  ctx.tools.restrict({ allow: tools.allow, deny: tools.deny })
  ctx.tools.addPolicy({ ask: policy.ask, deny: policy.deny })
  addSection(ctx, 'agent:preset', prompt)
  if (executor === 'native') await ctx.plugin(NativeToolExecutor)
}

function narrower(mode: SandboxMode, cap: SandboxMode = mode): SandboxMode {
  return SANDBOX_MODES.indexOf(cap) < SANDBOX_MODES.indexOf(mode) ? cap : mode
}

function holdToMode({ ctx, session }: ModelAgent, mode: SandboxMode, cap: SandboxMode | undefined): void {
  setSandboxMode(session, mode)
  if (!cap) return
  ctx.on('tools/pre-execute', ({ arguments: args }, next) => {
    const asked = (args as { sandbox_permissions?: SandboxMode }).sandbox_permissions
    if (!asked || narrower(asked, cap) === asked) return next()
    return { kind: 'deny', reason: `This agent allows no sandbox mode wider than ${cap}. Do not retry it.` }
  })
}
