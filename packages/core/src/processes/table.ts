import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, readlinkSync } from 'node:fs'

/** A running process. Its id may be given to another once it is gone, but never with the same `start`. */
interface ProcessInfo {
  pid: number
  group: number
  start: string
}

/** What the operating system says about processes. One that has exited, reaped or not, is not listed. */
export interface ProcessTable {
  /** Names the boot and the namespace within which ids and start times mean something. */
  realm(): string
  find(pid: number): ProcessInfo | undefined
  members(group: number): ProcessInfo[]
  /** Whether the process was started with this `NAME=value`. */
  hasVariable(pid: number, variable: string): boolean
}

/** A process can go at any moment, and its files with it. */
function orEmpty(read: () => string): string {
  try {
    return read()
  } catch {
    return ''
  }
}

const readProc = (path: string): string => orEmpty(() => readFileSync(`/proc/${path}`, 'latin1'))

const proc: ProcessTable = {
  realm: () => readProc('sys/kernel/random/boot_id') + orEmpty(() => readlinkSync('/proc/self/ns/pid')),
  find(pid) {
    const stat = readProc(`${pid}/stat`)
    // The name before these may hold spaces and brackets. They are fields 3, 5 and 22 of proc_pid_stat(5).
    const { 0: state, 2: group, 19: start } = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    return start && state !== 'Z' ? { pid, group: Number(group), start } : undefined
  },
  members: (group) =>
    readdirSync('/proc')
      .filter((name) => /^\d+$/.test(name))
      .flatMap((name) => proc.find(Number(name)) ?? [])
      .filter((info) => info.group === group),
  hasVariable: (pid, variable) => readProc(`${pid}/environ`).split('\0').includes(variable),
}

function run(command: string, ...args: string[]): string {
  return spawnSync(command, args, { encoding: 'utf8', env: { LC_ALL: 'C', TZ: 'UTC' } }).stdout ?? ''
}

function list(...selection: string[]): ProcessInfo[] {
  const rows = run('/bin/ps', '-o', 'pid=,pgid=,stat=,lstart=', ...selection).matchAll(
    /^ *(\d+) +(\d+) +[^Z ]\S* +(.+)$/gm,
  )
  return Array.from(rows, ([, pid, group, start]) => ({
    pid: Number(pid),
    group: Number(group),
    start: String(Date.parse(`${start} UTC`)),
  }))
}

/** Untested: this has not run on macOS yet. */
const ps: ProcessTable = {
  realm: () => run('/usr/sbin/sysctl', '-n', 'kern.bootsessionuuid'),
  find: (pid) => list('-p', String(pid))[0],
  members: (group) => list('-A').filter((info) => info.group === group),
  hasVariable: (pid, variable) => run('/bin/ps', '-Eww', '-o', 'command=', '-p', String(pid)).includes(variable),
}

export const processTable: ProcessTable = process.platform === 'linux' ? proc : ps
