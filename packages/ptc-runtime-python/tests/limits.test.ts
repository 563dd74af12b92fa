import { beforeAll, describe, expect, it } from 'vitest'
import { cannotRun, mount } from './harness.ts'

const limits = { cpuMs: 1500, memoryMb: 48, outputBytes: 1000, valueBytes: 100_000, maxCalls: 50 }
/** The worker's own pipe to the host. */
const REPLIES = 101

describe.skipIf(cannotRun)('limits on a Python run', () => {
  let run
  let valueOf
  beforeAll(async () => void ({ run, valueOf } = await mount({ limits, maxProcesses: 8 })))

  const spin = 'import threading\ndef spin():\n    while True: pass\nthreading.Thread(target=spin).start()'
  const hold = 'import subprocess, sys\ncode = "import time; b = b\'x\' * 35_000_000; time.sleep(9)"'
  it.each([
    ['a busy loop', 'while True: pass', 'timeout', 'limits.cpuMs'],
    ['a busy thread', `${spin}\nawait tools.slow(ms=20_000)`, 'timeout', 'limits.cpuMs'],
    ['one large allocation', 'b = bytearray(64 * 2**20)', 'memory-limit', 'limits.memoryMb'],
    ['many small ones', 'a = []\nwhile True: a.append([len(a)])', 'memory-limit', 'limits.memoryMb'],
    [
      'shared memory',
      'import mmap\nm = mmap.mmap(-1, 2**27)\nfor _ in range(128): m.write(b"x" * 2**20)\nawait asyncio.sleep(9)',
      'memory-limit',
      'limits.memoryMb',
    ],
    [
      'memory over several processes',
      `${hold}\nfor _ in range(3): subprocess.Popen([sys.executable, "-c", code])\nawait asyncio.sleep(9)`,
      'memory-limit',
      'limits.memoryMb',
    ],
    ['recursion', 'def f(): f()\nf()', 'exception', 'limits.stackKb'],
    ['a large result', '"x" * 100_001', 'output-limit', 'limits.valueBytes'],
    ['large arguments', 'await tools.echo(s="x" * 100_001)', 'output-limit', 'limits.valueBytes'],
    [
      'calls, even if it catches the error',
      'try:\n    while True: await tools.echo()\nexcept: pass',
      'call-limit',
      'limits.maxCalls',
    ],
    [
      'twelve processes',
      'import subprocess\nfor _ in range(12): subprocess.Popen(["sleep", "9"])\nawait asyncio.sleep(9)',
      'worker-exit',
      'maxProcesses',
    ],
    [
      'twelve threads',
      'import threading, time\nfor _ in range(12): threading.Thread(target=time.sleep, args=[9]).start()\nawait asyncio.sleep(9)',
      'worker-exit',
      'maxProcesses',
    ],
    ['its own exit', 'import os\nos._exit(7)', 'worker-exit', 'code 7'],
    ['a closed channel', 'import os\nos.closerange(3, 200)', 'worker-exit', 'code 1'],
    ['a frame of no known type', `import os\nos.write(${REPLIES}, bytes(5))`, 'worker-exit', 'not a frame'],
    [
      'a frame that claims 4 GB',
      `import os\nos.write(${REPLIES}, b"\\1\\xff\\xff\\xff\\xff")`,
      'worker-exit',
      'too large',
    ],
    [
      'an output that is not one',
      `import os\nos.write(${REPLIES}, b"\\1\\2\\0\\0\\0{}")`,
      'worker-exit',
      'step protocol',
    ],
  ])('stops %s, keeps its logs, and serves the next run', async (_, program, kind, words) => {
    const { error, logs, sandbox } = await run(`print("before")\n${program}`)
    expect(error).toMatchObject({ kind, message: expect.stringContaining(words) })
    expect(logs).toEqual(['before'])
    expect(sandbox).toEqual({ mode: 'read-only', denied: false, enforcement: 'full' })
    expect(await valueOf('1')).toBe(1)
  })

  it('keeps an unfinished line through a timeout', async () => {
    const { error, logs } = await run('print("half", end="")\nimport time\ntime.sleep(9)', { timeoutMs: 500 })
    expect([error.kind, logs]).toEqual(['timeout', ['half']])
  })

  it.skipIf(process.platform !== 'linux')('does not count time in which a step is blocked as CPU time', async () => {
    expect(await valueOf('import time\ntime.sleep(1.7)\nreturn 1')).toBe(1)
  })

  it('ends at an abort', async () => {
    const abort = new AbortController()
    const functions = { stop: async () => abort.abort(new Error('enough')) }
    const { error } = await run('await tools.stop()\nwhile True: pass', { functions, signal: abort.signal })
    expect(error).toMatchObject({ kind: 'abort', message: expect.stringContaining('enough') })
  })

  it('counts the lines of a flood, and keeps the result', async () => {
    const { logs, value } = await run('for _ in range(20_000): print("12345678")\nreturn 1')
    expect(value).toBe(1)
    expect(logs.at(-1)).toContain(`${20_000 - (logs.length - 1)} more entries`)
  })

  it.each(['print("x" * 5_000_000)', 'import os\nfor _ in range(100): os.write(1, b"x" * 50_000)'])(
    'cuts the one long line of %j',
    async (program) => {
      const { logs, value } = await run(`${program}\nreturn 1`)
      expect([value, logs]).toEqual([1, [`${'x'.repeat(1000)}…`, expect.stringContaining('limits.outputBytes')]])
    },
  )

  it('does not let half a frame reach the next run', async () => {
    const end = '{"calls":[],"end":{"droppedLogs":0,"value":5}}'
    const frames = `b'\\1' + (${end.length}).to_bytes(4, "little") + b'${end}' + b'\\1\\xff\\0\\0\\0'`
    expect(await valueOf(`import os, time\nos.write(${REPLIES}, ${frames})\ntime.sleep(9)`)).toBe(5)
    expect(await valueOf('1')).toBe(1)
  })
})
