import type { ResolveHookSync } from 'node:module'

const SHARED = /^(?:cordis|sluice|sluice\/(?!.*internal).+)$/

/** Resolves a plugin's file, or an import of one, so that it works in any folder. */
export const resolveForPlugin: ResolveHookSync = (specifier, context, next) => {
  if (SHARED.test(specifier)) {
    try {
      return next(specifier.replace('sluice/', '@sluice/'), { ...context, parentURL: import.meta.url })
    } catch {
      // A part that this package does not depend on. The plugin's own folder may have it.
    }
  }
  const resolved = next(specifier, context)
  // `npm init` marks a folder as CommonJS, where `import` would be a syntax error.
  return resolved.url.endsWith('.ts') ? { ...resolved, format: 'module-typescript' } : resolved
}

/** Node gives the place of an error in TypeScript only in the stack's first line. */
export function withPlace(error: unknown): unknown {
  if (!(error instanceof SyntaxError)) return error
  const [place] = /[^/\\]+:\d+$/.exec(error.stack?.split('\n', 1)[0] ?? '') ?? []
  return place ? new SyntaxError(`${place}: ${error.message}`, { cause: error }) : error
}
