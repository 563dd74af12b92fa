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

/** A restriction hides the writes that a read-only preset inherits. This also holds for the tools of one agent. */
export function refuseWrites(ctx: Context): void {
  ctx.on('tools/pre-execute', ({ name, schema, user }, next) =>
    schema?.readOnly || name === RUN_CODE || isProgram(ctx.tools.get(name, undefined, user))
      ? next()
      : { kind: 'deny', reason: `${name} may change something, and this preset is read-only. Do not retry it.` },
  )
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
