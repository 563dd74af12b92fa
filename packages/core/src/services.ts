import { type Context, symbols } from 'cordis'

// cordis hands out each service behind a new proxy, which ties registrations to the caller's context.
// That costs tens of microseconds a method call and hides the service's identity, so hot paths go around it.

/** The service itself. Use it only for methods that register nothing. */
export function unproxied<T extends object>(service: T): T {
  return (Reflect.get(service, symbols.original) as T | undefined) ?? service
}

/** A function that gives the unproxied service as it is at the time, if there is one. */
export function optionalService<Name extends keyof Context & string>(
  ctx: Context,
  name: Name,
): () => Context[Name] | undefined {
  const { reflect } = ctx
  return () => reflect._getImpl(name)?.value
}
