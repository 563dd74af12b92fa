import { RUN_CODE } from '@sluice/tools'
import type { Context } from 'cordis'

/** Hiding tools is itself a change, which two such scopes would otherwise answer in turn for ever. */
let isHiding = false

/** Leaves a scope only its read-only tools, whenever the others arrive. */
export function onlyReadOnlyTools(ctx: Context): void {
  // This is the rule. It also holds for the tools of one agent, which cannot be seen from here.
  ctx.on('tools/pre-execute', ({ name, schema }, next) =>
    schema?.readOnly || name === RUN_CODE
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
      reveal = tools.restrict({ deny: tools.definitions().flatMap(({ name, readOnly }) => (readOnly ? [] : name)) })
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
