const pending = new Set<() => void>()

function runAll(): void {
  for (const run of pending) run()
}

/** Returns a function that runs `cleanUp` at most once. If nobody calls it, it runs when this process exits. */
export function onceOrAtExit(cleanUp: () => void): () => void {
  const run = (): void => {
    if (!pending.delete(run)) return
    if (!pending.size) process.off('exit', runAll)
    cleanUp()
  }
  if (!pending.size) process.on('exit', runAll)
  pending.add(run)
  return run
}
