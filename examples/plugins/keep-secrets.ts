import { type Context, z } from 'sluice'

export const name = 'keep-secrets'
export const Config = z.object({ names: z.array(z.string()).default(['.env', 'id_rsa']) }).prefault({})

/** Refuses every call that names one of these files, to any tool, from a model or from a program. */
export function apply(ctx: Context, { names }: z.output<typeof Config>): void {
  const isSecret = (value: unknown): boolean => {
    if (typeof value === 'string') return names.includes(value.split(/[/\\]/).at(-1) ?? '')
    return typeof value === 'object' && value !== null && Object.values(value).some(isSecret)
  }

  ctx.on('tools/pre-execute', (call, next) => {
    if (!isSecret(call.arguments)) return next()
    return { kind: 'deny', reason: `${call.name} may not touch ${names.join(' or ')}. Go on without them.` }
  })
}
