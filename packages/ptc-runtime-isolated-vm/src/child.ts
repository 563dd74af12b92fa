import { once } from 'node:events'
import { readSync, writeSync } from 'node:fs'
import { Worker } from 'node:worker_threads'
import { messageOf } from '@sluice/core'
import { createAnswerer, isOversized } from '@sluice/ptc-javascript/engine'
import { type ChildSettings, encodeFrame, Frame, FrameReader, type FrameType } from './frames.ts'
import { Sandbox } from './sandbox.ts'
import { killSelf, stopAtLimit } from './self-kill.ts'
import { Vital, type WatchdogSettings } from './vitals.ts'

const { memoryMb, valueBytes, locale, hostPid } = JSON.parse(process.argv[2] as string) as ChildSettings
const vitals = new Int32Array(new SharedArrayBuffer(16))

function send(type: FrameType, text?: string): void {
  const frame = encodeFrame(type, text)
  if (isOversized(frame.length, valueBytes)) stopAtLimit('output-limit')
  for (let sent = 0; sent < frame.length; ) sent += writeSync(1, frame, sent)
}

async function start(): Promise<Sandbox> {
  const { default: ivm } = await import('isolated-vm').catch((error: unknown) =>
    killSelf(
      `isolated-vm cannot be loaded. Install it for this platform and Node version, or use the quickjs runtime. ${messageOf(error).split('\n')[0]}`,
    ),
  )
  const sandbox = new Sandbox(ivm, {
    memoryMb,
    log: (json) => send(Frame.log, JSON.parse(json)),
    ask: createAnswerer(locale),
  })
  const workerData: WatchdogSettings = { vitals, memoryMb, hostPid }
  await once(new Worker(new URL('watchdog.js', import.meta.url), { workerData }), 'message')
  return sandbox
}

function step(sandbox: Sandbox, input: string): void {
  Atomics.add(vitals, Vital.activity, 1)
  if (Atomics.load(vitals, Vital.isAsleep)) Atomics.notify(vitals, Vital.activity)
  const output = sandbox.step(input)
  Atomics.add(vitals, Vital.activity, 1)
  if (Atomics.exchange(vitals, Vital.isWorn, 0)) send(Frame.worn)
  send(Frame.output, output)
}

/** Blocking reads: this process has nothing else to do, and they wake it sooner than an event loop would. */
function serve(sandbox: Sandbox): never {
  const reader = new FrameReader((type, text) => (type === Frame.reset ? sandbox.reset() : step(sandbox, text)))
  const chunk = Buffer.allocUnsafe(256 * 1024)
  try {
    send(Frame.ready)
    for (let size = readSync(0, chunk); size; size = readSync(0, chunk)) reader.push(chunk.subarray(0, size))
    return killSelf()
  } catch (error) {
    return sandbox.isOutOfMemory ? stopAtLimit('memory-limit') : killSelf(messageOf(error))
  }
}

serve(await start())
