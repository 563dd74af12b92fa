import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process'
import { Group, TOKEN_VARIABLE, waitFor } from './group.ts'
import { removeRecord, writeRecord } from './records.ts'
import { processTable } from './table.ts'

const HAS_PROCESS_GROUPS = process.platform !== 'win32'

/** How long a process has to leave after its input closes, and to be reaped after a signal. */
const INPUT_GRACE_MS = 200
const REAP_MS = 800

export interface OwnedProcess {
  readonly child: ChildProcess
  /** Ends it and its group, more firmly at each step: closed input, SIGTERM, SIGKILL. */
  end(): Promise<void>
  /** Ends it and its group at once. */
  kill(): Promise<void>
}

const killers = new Set<() => void>()

function killAll(): void {
  for (const kill of killers) kill()
}

/** Holds the key that encrypts users' sign-ins. No child process gets it. */
export const SECRET_KEY_VARIABLE = 'SLUICE_SECRET_KEY'

/**
 * Starts a process in a group of its own, and records that this Sluice owns it. The group is killed when this
 * process exits, or else by the next `sweepOrphans`. `launch` can stand in for Node's `spawn`.
 */
export function spawnOwned(
  command: string,
  args: readonly string[],
  options: Omit<SpawnOptions, 'detached'> = {},
  launch: (command: string, args: readonly string[], options: SpawnOptions) => ChildProcess = spawn,
): OwnedProcess {
  const token = crypto.randomUUID().replaceAll('-', '')
  const env = { ...(options.env ?? process.env), [SECRET_KEY_VARIABLE]: undefined, [TOKEN_VARIABLE]: token }
  const child = launch(command, args, { windowsHide: true, ...options, env, detached: HAS_PROCESS_GROUPS })
  const { pid } = child
  if (pid === undefined) return { child, end: async () => {}, kill: async () => {} }

  // It has no start time if it has exited already. Its descendants are still known by the token.
  const identity = HAS_PROCESS_GROUPS ? { pid, start: processTable.find(pid)?.start ?? '0', token } : undefined
  const group = identity && new Group(identity)
  const record = identity && writeRecord(identity)
  const hasExited = (): boolean => child.exitCode !== null || child.signalCode !== null

  const killNow = (): void => {
    if (!group?.signal('SIGKILL')) child.kill('SIGKILL')
    forget()
  }
  const forget = (): void => {
    if (killers.delete(killNow)) removeRecord(record)
    if (!killers.size) process.off('exit', killAll)
  }
  const stop = async (signal: 'SIGTERM' | 'SIGKILL'): Promise<void> => {
    if (!(await group?.end(signal))) child.kill(signal)
    await waitFor(hasExited, REAP_MS)
    forget()
  }

  if (!killers.size) process.on('exit', killAll)
  killers.add(killNow)
  child.once('exit', () => {
    // Until this moment the leader held the group's id, so whoever is in the group is ours.
    group?.adoptMembers()
    if (!group?.isAlive()) forget()
  })
  return {
    child,
    async end() {
      child.stdin?.end()
      await waitFor(hasExited, INPUT_GRACE_MS)
      await stop('SIGTERM')
    },
    kill: () => stop('SIGKILL'),
  }
}
