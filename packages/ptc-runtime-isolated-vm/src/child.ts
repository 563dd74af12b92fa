import { once } from 'node:events'
import { writeSync } from 'node:fs'
import { Socket, type SocketConstructorOpts } from 'node:net'
import { Worker } from 'node:worker_threads'
import { messageOf } from '@sluice/core/internal/engine'
import { createAnswerer, isOversized } from '@sluice/ptc-javascript/internal/engine'
import {
  CpuBudget,
  createSpinBudgets,
  encodeFrame,
  FrameReader,
  REPLY_FD,
  StayAwake,
} from '@sluice/ptc-runtime/internal/pipe'
import {
  type ChildSettings,
  Frame,
  type FrameType,
  killSelf,
  stopAtLimit,
  Vital,
  type WatchdogSettings,
} from './protocol.ts'
import { Sandbox } from './sandbox.ts'

const { cpuMs, memoryMb, valueBytes, locale, hostPid } = JSON.parse(process.argv[2] as string) as ChildSettings
const vitals = new Int32Array(new SharedArrayBuffer(20))
const cpu = new CpuBudget(cpuMs, process.cpuUsage, (at) => Atomics.store(vitals, Vital.cpuDeadline, at))

function send(type: FrameType, text?: string): void {
  const frame = encodeFrame(type, text)
  if (isOversized(frame.length, valueBytes)) stopAtLimit('output-limit')
  for (let sent = 0; sent < frame.length; ) sent += writeSync(REPLY_FD, frame, sent)
}

async function start(): Promise<Sandbox> {
  const workerData: WatchdogSettings = { vitals, memoryMb, hostPid }
  const watching = once(new Worker(new URL('watchdog.js', import.meta.url), { workerData }), 'message')
  const { default: ivm } = await import('isolated-vm').catch((error: unknown) =>
    killSelf(
      `isolated-vm cannot be loaded. Install it for this platform and Node version, or use the quickjs runtime. ${messageOf(error).split('\n')[0]}`,
    ),
  )
  const sandbox = new Sandbox(ivm, {
    memoryMb,
    log: (json) => send(Frame.log, JSON.parse(json)),
    send: (json) => send(Frame.output, json),
    ask: createAnswerer(locale),
  })
  await watching
  Atomics.store(vitals, Vital.baselineMb, process.memoryUsage.rss() / 2 ** 20)
  Atomics.notify(vitals, Vital.baselineMb)
  return sandbox
}

function step(sandbox: Sandbox, input: string, isNewRun: boolean): void {
  if (!cpu.startStep(isNewRun)) stopAtLimit('cpu-limit')
  Atomics.add(vitals, Vital.activity, 1)
  if (Atomics.load(vitals, Vital.isAsleep)) Atomics.notify(vitals, Vital.activity)
  const output = sandbox.step(input)
  Atomics.add(vitals, Vital.activity, 1)
  if (Atomics.exchange(vitals, Vital.recycle, 0)) send(Frame.recycle)
  send(Frame.output, output)
  cpu.endStep()
}

function serve(sandbox: Sandbox): void {
  const awake = new StayAwake()
  const budget = createSpinBudgets().call
  let mayPoll = false
  let isNewRun = true
  const reader = new FrameReader((type, body) => {
    if (type === Frame.reset) sandbox.reset()
    if (type === Frame.reset || type === Frame.nextRun) return void (isNewRun = true)
    mayPoll = type === Frame.polledStep
    step(sandbox, body.toString(), isNewRun)
    isNewRun = false
  })
  const buffer = Buffer.allocUnsafeSlow(256 * 1024)
  const callback = (size: number): boolean => {
    awake.stop()
    try {
      reader.push(buffer.subarray(0, size))
    } catch (error) {
      return sandbox.isOutOfMemory ? stopAtLimit('memory-limit') : killSelf(messageOf(error))
    }
    if (mayPoll) awake.start(budget)
    return true
  }
  // `onread` skips the stream machinery, and a new buffer for each read.
  const input = new Socket({ fd: 0, readable: true, onread: { buffer, callback } } as SocketConstructorOpts)
  input.on('end', () => killSelf()).on('error', () => killSelf())
  send(Frame.ready)
}

serve(await start())
