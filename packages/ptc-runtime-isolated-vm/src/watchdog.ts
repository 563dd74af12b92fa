import { parentPort, workerData } from 'node:worker_threads'
import { cpuMsOf } from '@sluice/ptc-runtime/internal/pipe'
import { killSelf, stopAtLimit, Vital, type WatchdogSettings } from './protocol.ts'

// A thread of the child that does what a guest can keep the main thread from doing: it ends the process when its
// memory passes the limit, which V8 checks only between allocations, when a step passes its CPU deadline, and when
// the host is gone.

const MB = 2 ** 20
const INTERVAL_MS = 10
/** Garbage, code and the copies of a step's text come on top of what the guest holds. */
const overhead = (memoryMb: number): number => memoryMb + 48
/** V8 is slow to give memory back, so a process that grew by this much is replaced. */
const RECYCLE_MB = 96

const { vitals, memoryMb, hostPid } = workerData as WatchdogSettings
const pause = new Int32Array(new SharedArrayBuffer(4))

parentPort?.postMessage('ready')
Atomics.wait(vitals, Vital.baselineMb, 0)
for (;;) {
  const activity = Atomics.load(vitals, Vital.activity)
  Atomics.wait(pause, 0, 0, INTERVAL_MS)

  if (process.ppid !== hostPid) killSelf()
  // Read before the deadline, because a later step has a later one.
  const cpuMs = cpuMsOf(process.cpuUsage())
  if (cpuMs > (Atomics.load(vitals, Vital.cpuDeadline) || Number.POSITIVE_INFINITY)) stopAtLimit('cpu-limit')
  const grownMb = process.memoryUsage.rss() / MB - Atomics.load(vitals, Vital.baselineMb)
  if (grownMb > memoryMb + overhead(memoryMb) && Atomics.load(vitals, Vital.activity) % 2) stopAtLimit('memory-limit')
  if (grownMb > Math.min(RECYCLE_MB, overhead(memoryMb))) Atomics.store(vitals, Vital.recycle, 1)

  if (activity % 2) continue
  // Returns at once unless nothing has happened since the last look. An idle engine then uses no CPU.
  Atomics.store(vitals, Vital.isAsleep, 1)
  Atomics.wait(vitals, Vital.activity, activity)
  Atomics.store(vitals, Vital.isAsleep, 0)
}
