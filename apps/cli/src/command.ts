import type { Command } from 'commander'

/**
 * Adapts a command's body to commander. The body gets the arguments, then the options together with the global ones,
 * and may return an exit code.
 */
export function action<Args extends unknown[]>(
  body: (...args: Args) => Promise<number | void>,
): (this: Command) => Promise<void> {
  return async function () {
    process.exitCode = (await body(...([...this.processedArgs, this.optsWithGlobals()] as Args))) ?? 0
  }
}
