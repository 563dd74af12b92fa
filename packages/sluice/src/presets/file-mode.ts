import type { SandboxMode } from '@sluice/core'
import { isJsonObject, SANDBOX_MODES, unproxied } from '@sluice/core/internal'
import { setSandboxMode } from '@sluice/sandbox-policy'
import type { Context } from 'cordis'

export function isWider(mode: unknown, than: SandboxMode): boolean {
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
