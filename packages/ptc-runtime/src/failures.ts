import { messageOf } from '@sluice/core/internal'
import type { RunLimits } from './config.ts'
import type { EngineExit } from './engine.ts'
import type { RunError } from './run-request.ts'

/** Every way in which the host ends a run. Each names its setting, and what to do instead. */
export const failures = {
  wallTime: (ms: number): RunError => ({
    kind: 'timeout',
    message: `The program timed out after ${ms} ms (limits.timeoutMs). Look for a loop that never ends, or do less in one run.`,
  }),
  cpuTime: ({ cpuMs }: RunLimits): RunError => ({
    kind: 'timeout',
    message: `The program used up its ${cpuMs} ms of CPU time (limits.cpuMs). Look for a loop that never ends, or do less in one run.`,
  }),
  aborted: (reason: unknown): RunError => ({ kind: 'abort', message: `The run was aborted: ${messageOf(reason)}` }),
  stalled: (): RunError => ({
    kind: 'stalled',
    message: 'The program awaits a promise that can never settle: no tool call or timer is pending.',
  }),
  sourceSize: ({ sourceBytes }: RunLimits): RunError => ({
    kind: 'source-limit',
    message: `The program is longer than ${sourceBytes} bytes (limits.sourceBytes). Get data from tools, and do not write it into the program.`,
  }),
  valueSize: ({ valueBytes }: RunLimits): RunError => ({
    kind: 'output-limit',
    message: `A value is larger than ${valueBytes} bytes (limits.valueBytes). Work with smaller pieces.`,
  }),
  transferSize: ({ transferBytes }: RunLimits): RunError => ({
    kind: 'output-limit',
    message: `Arguments and results add up to more than ${transferBytes} bytes (limits.transferBytes). Ask tools for less, or split the work over several runs.`,
  }),
  callCount: ({ maxCalls }: RunLimits): RunError => ({
    kind: 'call-limit',
    message: `The program made more than ${maxCalls} calls (limits.maxCalls). Look for a loop that never ends, or split the work over several runs.`,
  }),
  diverged: (): RunError => ({ kind: 'diverged', message: 'The program did not do what its record says.' }),
  protocol: (): RunError => ({
    kind: 'worker-exit',
    message: 'The engine sent a message that breaks the step protocol, and was stopped.',
  }),
  engineExit: ({ kind, detail }: EngineExit, limits: RunLimits): RunError => {
    if (kind === 'cpu-limit') return failures.cpuTime(limits)
    if (kind === 'output-limit') return failures.valueSize(limits)
    if (kind === 'worker-exit') return { kind, message: `The engine stopped during the run: ${detail}` }
    return {
      kind,
      message: `The program ran out of memory: it may use ${limits.memoryMb} MB (limits.memoryMb). Keep less data at once.`,
    }
  },
}
