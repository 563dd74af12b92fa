import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads'
import { DEFAULT_ENGINE_LIMITS, type EngineLimits } from '@sluice/ptc-runtime/internal/pipe'
import { Mailbox, type WorkerSettings } from './mailbox.ts'

// The CLI imports this before the rest of Sluice, so it imports little itself.

// By way of the package's root, because this file also runs from `src`.
const WORKER = new URL('../dist/worker.js', import.meta.url)
/** A wasm frame takes many times more of the thread's stack than of the guest's. */
const THREAD_STACK_RATIO = 32

/** A worker that runs QuickJS. What it sends waits in the port until someone listens. */
export interface Thread {
  readonly worker: Worker
  readonly port: MessagePort
  readonly mailbox: Mailbox
}

/** Compiled once, so that every worker shares the optimised code. */
let wasm: WebAssembly.Module | undefined
let spare: Thread | undefined

/** Starts a thread with the default limits, which boots while the caller loads Sluice and reads its config. */
export function startSpareThread(): void {
  const thread = startThread(DEFAULT_ENGINE_LIMITS, true)
  // If it fails, so will the next, whose engine reports why.
  const forget = (): undefined => (spare = undefined)
  thread.worker.on('error', forget).on('exit', forget).unref()
  spare = thread
}

export function stopSpareThread(): void {
  void spare?.worker.terminate()
  spare = undefined
}

/** The spare thread if it has these limits, and otherwise a new one. */
export function takeThread(limits: EngineLimits): Thread {
  const fits = Object.entries(DEFAULT_ENGINE_LIMITS).every(([name, value]) => Reflect.get(limits, name) === value)
  if (!fits) stopSpareThread()
  const thread = spare ?? startThread(limits)
  spare = undefined
  thread.worker.ref()
  return thread
}

export function compileWasm(): WebAssembly.Module {
  const file = createRequire(import.meta.url).resolve('@jitl/quickjs-wasmfile-release-sync/wasm')
  return new WebAssembly.Module(readFileSync(file))
}

function startThread({ cpuMs, memoryMb, stackKb, valueBytes }: EngineLimits, isSpare = false): Thread {
  wasm ??= compileWasm()
  const mailbox = new Mailbox()
  const { port1, port2 } = new MessageChannel()
  const settings: WorkerSettings = {
    mailbox: mailbox.memory,
    port: port2,
    wasm,
    isSpare,
    cpuMs,
    memoryMb,
    stackKb,
    valueBytes,
  }
  const worker = new Worker(WORKER, {
    workerData: settings,
    transferList: [port2],
    env: {},
    execArgv: [],
    resourceLimits: { stackSizeMb: Math.max(16, (stackKb * THREAD_STACK_RATIO) / 1024), maxYoungGenerationSizeMb: 4 },
  })
  return { worker, port: port1, mailbox }
}
