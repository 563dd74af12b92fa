import { basename } from 'node:path'
import { receiveMessageOnPort, workerData } from 'node:worker_threads'
import { createAnswerer, isOversized } from '@sluice/ptc-javascript/internal/engine'
import { CpuBudget, createSpinBudgets } from '@sluice/ptc-runtime/internal/pipe'
import { BY_PORT, type Limit, Mailbox, POLLING, Word, type WorkerMessage, type WorkerSettings } from './mailbox.ts'
import { createSandbox } from './sandbox.ts'

/** Pages that were touched stay resident, so a worker whose heap got this large is replaced. */
const RECYCLE_BYTES = 64 * 2 ** 20
/** On Linux, a link to `PID/task/TID`. */
const THREAD = '/proc/thread-self'

// An import would also load the module's streams and promises, in every engine.
const { existsSync, readlinkSync } = process.getBuiltinModule('node:fs')

const settings = workerData as WorkerSettings
const mailbox = new Mailbox(settings.mailbox)
const { words } = mailbox
const spinBudgets = createSpinBudgets()
const cpu = new CpuBudget(settings.cpuMs, process.threadCpuUsage, (at) => Atomics.store(words, Word.cpuDeadline, at))

/** Whatever follows a message by port goes by port too, which keeps them in order. */
function post(message: WorkerMessage): void {
  Atomics.store(words, Word.reply, BY_PORT)
  settings.port.postMessage(message)
  Atomics.notify(words, Word.reply)
}

function stop(limit: Limit): never {
  post(['limit', limit])
  // In a worker this ends the thread alone, and no guest code can catch it.
  process.exit(1)
}

const sandbox = await createSandbox({
  ...settings,
  log: (json) => post(['log', JSON.parse(json)]),
  send: (json) =>
    isOversized(Buffer.byteLength(json), settings.valueBytes) ? stop('output-limit') : post(['output', json]),
  // A thread has the host's locale already.
  ask: createAnswerer(),
  outOfMemory: () => stop('memory-limit'),
})

function reply(output: Buffer): void {
  if (isOversized(output.length, settings.valueBytes)) stop('output-limit')
  if (sandbox.heapBytes > RECYCLE_BYTES) Atomics.store(words, Word.recycle, 1)
  const isAwaited = Atomics.load(words, Word.reply) === POLLING
  if (isAwaited && output.length > 0 && output.length <= mailbox.bytes.length) {
    mailbox.bytes.set(output)
    if (Atomics.compareExchange(words, Word.reply, POLLING, output.length) === POLLING)
      return void Atomics.notify(words, Word.reply)
  }
  post(['output', output.toString()])
}

function step(input: string | Uint8Array): void {
  if (!cpu.startStep(Atomics.exchange(words, Word.newRun, 0) === 1)) stop('cpu-limit')
  sandbox.step(input, reply)
  cpu.endStep()
}

if (settings.isSpare) {
  sandbox.warmUp()
  // Threads share the locale data that this loads, and the host needs it to start a run.
  new Intl.DateTimeFormat()
}
if (existsSync(THREAD)) Atomics.store(words, Word.thread, Number(basename(readlinkSync(THREAD))))
post(['ready'])
for (;;) {
  const rung = Atomics.load(words, Word.doorbell)
  // The request is read first: a reset that was asked for before it is then sure to be seen.
  const request = Atomics.exchange(words, Word.request, 0)
  if (Atomics.exchange(words, Word.reset, 0)) sandbox.reset()
  if (request === BY_PORT) step(receiveMessageOnPort(settings.port)?.message)
  else if (request) step(mailbox.bytes.subarray(0, request))
  if (Atomics.load(words, Word.mayPoll)) mailbox.poll(Word.doorbell, rung, spinBudgets[request ? 'call' : 'start'])
  Atomics.wait(words, Word.doorbell, rung)
}
