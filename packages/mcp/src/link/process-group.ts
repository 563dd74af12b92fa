import type { ChildProcess } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'

export const HAS_PROCESS_GROUPS = process.platform !== 'win32'

/** How long a server has to leave after its input closes, and then after SIGTERM. */
const INPUT_GRACE_MS = 200
const TERM_GRACE_MS = 800
const POLL_MS = 5

const leaders = new Set<ChildProcess>()

function killAll(): void {
  for (const leader of leaders) signalGroup(leader, 'SIGKILL')
}

/** Kills the leader's group if this process exits before `endGroup` has finished. */
export function guardGroup(leader: ChildProcess): void {
  if (!leaders.size) process.on('exit', killAll)
  leaders.add(leader)
}

/** Ends the leader and everything that it started, more firmly at each step. */
export async function endGroup(leader: ChildProcess): Promise<void> {
  const leaderIsGone = (): boolean => leader.exitCode !== null || leader.signalCode !== null
  leader.stdin?.end()
  await waitFor(leaderIsGone, INPUT_GRACE_MS)
  if (signalGroup(leader, 'SIGTERM') && !(await waitFor(() => !signalGroup(leader, 0), TERM_GRACE_MS))) {
    signalGroup(leader, 'SIGKILL')
  }
  await waitFor(leaderIsGone, TERM_GRACE_MS)
  leaders.delete(leader)
  if (!leaders.size) process.off('exit', killAll)
}

/** Returns whether anyone was there to receive it. */
function signalGroup(leader: ChildProcess, signal: NodeJS.Signals | 0): boolean {
  if (leader.pid === undefined) return false
  try {
    return HAS_PROCESS_GROUPS ? process.kill(-leader.pid, signal) : leader.kill(signal)
  } catch {
    return false
  }
}

/** Polls, because no event tells when a group is empty. */
async function waitFor(condition: () => boolean, timeoutMs: number): Promise<boolean> {
  const deadline = performance.now() + timeoutMs
  while (!condition()) {
    if (performance.now() > deadline) return false
    await sleep(POLL_MS)
  }
  return true
}
