const LIMIT_MS = 30_000

/** Steps wait for a reload, so no plugin may hold one up for ever. */
export async function inTime<T>(work: Promise<T>): Promise<T> {
  const late = Promise.withResolvers<never>()
  const timer = setTimeout(() => late.reject(new Error(`it took more than ${LIMIT_MS / 1000} s to load.`)), LIMIT_MS)
  return Promise.race([work, late.promise]).finally(() => clearTimeout(timer))
}
