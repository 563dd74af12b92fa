import { readdirSync, readFileSync } from 'node:fs'

export const ENGINES = ['quickjs', 'isolated-vm'] as const

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] as number
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** The resident memory of this process and its descendants, in MB. Linux only. */
export function treeMb(): number {
  const field = (status: string, name: string): number =>
    Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(status)?.[1] ?? 0)
  const all = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map(readStatus)
    .map((status) => ({ pid: field(status, 'Pid'), parent: field(status, 'PPid'), mb: field(status, 'VmRSS') / 1024 }))
  const total = (pid: number): number =>
    all.reduce((sum, each) => sum + (each.pid === pid ? each.mb : each.parent === pid ? total(each.pid) : 0), 0)
  return total(process.pid)
}

function readStatus(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/status`, 'utf8')
  } catch {
    // It has just exited.
    return ''
  }
}
