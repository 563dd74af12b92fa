import type { SandboxMode } from '@sluice/core'
import { isJsonObject, SANDBOX_MODES, unproxied } from '@sluice/core/internal'
import { setSandboxMode } from '@sluice/sandbox-policy'
import { RUN_CODE } from '@sluice/tools'
import { isProgram } from '@sluice/tools/internal'
import type { Context } from 'cordis'
import type { Source } from '../config/source.ts'

// A preset can only be stricter than its deployment. These are the limits that take more than a rule or a restriction.

function isWider(mode: unknown, than: SandboxMode): boolean {
  return SANDBOX_MODES.indexOf(mode as SandboxMode) > SANDBOX_MODES.indexOf(than)
}

/** Holds a scope to a file mode. A Python program touches files without the gate, so hiding tools would not do it. */
export function capFileMode(ctx: Context, cap: SandboxMode): void {
  const sandbox = unproxied(ctx.sandboxPolicy)
  ctx.on('tools/pre-execute', ({ arguments: args, schema, session }, next) => {
    if (isJsonObject(args) && isWider(args.sandbox_permissions, cap)) {
      return { kind: 'deny', reason: `This preset allows no sandbox mode wider than ${cap}. Do not retry it.` }
    }
    if (!isWider(sandbox.resolve({ session }).mode, cap)) return next()
    if (session) setSandboxMode(session, cap)
    else if (!schema?.readOnly) return { kind: 'deny', reason: `Only a call with a session can be held to ${cap}.` }
    return next()
  })
}

/** Hiding tools is itself a change, which two such scopes would otherwise answer in turn for ever. */
let isHiding = false

/** Leaves a scope only its read-only tools, whenever the others arrive. */
export function onlyReadOnlyTools(ctx: Context): void {
  // This is the rule. It also holds for the tools of one agent, which cannot be seen from here.
  ctx.on('tools/pre-execute', ({ name, schema }, next) =>
    schema?.readOnly || name === RUN_CODE || isProgram(ctx.tools.get(name))
      ? next()
      : { kind: 'deny', reason: `${name} may change something, and this preset is read-only. Do not retry it.` },
  )

  const { tools } = ctx
  let reveal: (() => void) | undefined
  let isQueued = false

  function hideWriters(): void {
    isQueued = false
    isHiding = true
    try {
      reveal?.()
      reveal = tools.restrict({
        deny: tools.definitions().flatMap((tool) => (tool.readOnly || isProgram(tool) ? [] : tool.name)),
      })
    } finally {
      isHiding = false
    }
  }

  function hideSoon(): void {
    if (isHiding || isQueued) return
    // A server registers its tools one by one, and one look covers them all.
    isQueued = true
    tools.expect(Promise.resolve().then(hideWriters))
  }

  ctx.on('tools/change', hideSoon, { global: true })
  hideWriters()
}

export function warnOfLoosening({ config, origin, warn }: Source): void {
  for (const [name, { policy: rules, sandbox }] of Object.entries(config.presets)) {
    const say = (key: string, remedy: string): void =>
      warn(`${origin}: presets.${name}.${key} grants nothing: a preset cannot be looser than its deployment. ${remedy}`)
    if (rules?.readOnly?.length) say('policy.readOnly', 'Move it to the top-level policy.')
    if (rules?.allow.length) say('policy.allow', 'Move the rule to the top-level policy.')
    if (sandbox && isWider(sandbox.mode, config.sandbox.mode)) say('sandbox.mode', 'Set the top-level sandbox.mode.')
  }
}
