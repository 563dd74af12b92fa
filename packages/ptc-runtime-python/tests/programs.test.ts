import { setTimeout as sleep } from 'node:timers/promises'
import { stringifyJson } from '@sluice/core/internal'
import { beforeAll, describe, expect, it } from 'vitest'
import { cannotRun, mount } from './harness.ts'

const MAIN = 'async def main():\n    return (await tools.echo(n=1))["n"]\n'

describe.skipIf(cannotRun)('a Python program', () => {
  let run
  let valueOf
  beforeAll(async () => void ({ run, valueOf } = await mount()))

  it('is told why a namespace has no tools', async () => {
    const binding = {
      global: 'tools',
      errorClass: 'ToolCallError',
      functions: {},
      unavailable: { 'my-wiki': 'Sign in.' },
    }
    const { error } = await run('await tools.my_wiki.page()', { bindings: [binding] })
    expect(error.message).toBe('tools.my_wiki.page cannot be called now. Sign in.')
  })

  it.each([
    ['a return', 'return 1'],
    ['a trailing expression', 'x = 1\nx'],
    ['a code fence', '\n```python\nreturn 1\n```\n'],
    ['a fence inside a string', 's = """\n```\n"""\nreturn s.count("```")'],
    ['indented throughout', '    s = """\n    a"""\n    return s.count("    ")'],
    ['asyncio.run', `import asyncio\n${MAIN}asyncio.run(main())`],
    ['a main guard', `${MAIN}if __name__ == "__main__":\n    asyncio.run(main())`],
    ['asyncio.run in a plain function', `${MAIN}def go():\n    return asyncio.run(main())\ngo()`],
    ['a loop of its own', `${MAIN}l = asyncio.new_event_loop()\nx = l.run_until_complete(main())\nl.close()\nx`],
    ['an uncalled main', `${MAIN}print("defined")`],
    ['an unawaited main', `${MAIN}main()`],
    ['a lone function', 'def answer(tools):\n    return len(list(tools.notion))'],
    ['a return inside a bare except', 'try:\n    return 1\nexcept:\n    return 2'],
    ['global', 'n: int = 0\ndef up():\n    global n\n    n += 1\nup()\nreturn eval("n")'],
    ['nonlocal', 'n = 0\ndef up():\n    m = 1\n    def f():\n        nonlocal n, m\n        n += m\n    f()\nup()\nn'],
    ['star and future imports', 'from __future__ import annotations\nfrom math import *\nreturn floor(1.5)'],
    ['types of the SDK in annotations', 'def f(a: EchoArgs) -> List[int]:\n    return 1\nf(0)'],
    ['a built-in that imports', 'from datetime import datetime\ndatetime.strptime("1", "%d").day'],
    ['an import of tools', 'from tools import echo\nreturn (await echo(n=1))["n"]'],
    ['patched built-ins', 'import os\njson.dumps = json.loads = os.write = None\n(await tools.echo(n=1))["n"]'],
  ])('may be written with %s', async (_, program) => {
    expect(await valueOf(program)).toBe(1)
  })

  it('has a result only if it gives one', async () => {
    expect(await run('print("a")')).not.toHaveProperty('value')
    expect(await run('')).toEqual({ logs: [], sandbox: expect.anything() })
    expect(await run('import sys\nsys.exit(0)\nreturn 1')).toEqual({ logs: [], sandbox: expect.anything() })
    expect(await valueOf('return None')).toBe(null)
  })

  it.each([
    ['tools.fs.read_file({"path": "a"})', { text: 'text of a' }],
    ['tools["fs.read_file"](path="a")', { text: 'text of a' }],
    ['tools.echo({"a": 1}, self=2)', { a: 1, self: 2 }],
    ['tools.echo()', {}],
    ['tools.echo(a=(1, {2}), b="\\ud800é\\0")', { a: [1, [2]], b: '\ud800é\0' }],
    ['tools.fs["import"]()', 'imported'],
    ['tools.fs.import_()', 'imported'],
    ['tools.notion["API-post-page"]()', 'posted'],
    ['tools.notion.API_post_page()', 'posted'],
    ['asyncio.gather(tools.slow(ms=20), tools.slow(ms=1))', [20, 1]],
    ['asyncio.create_task(tools.slow(ms=1))', 1],
    ['asyncio.wait_for(tools.slow(ms=1), 5)', 1],
    ['asyncio.sleep(0.01, 2)', 2],
    ['asyncio.to_thread(lambda: __import__("time").sleep(0.05) or 3)', 3],
    ['asyncio.to_thread(lambda: asyncio.run(tools.slow(ms=4)))', 4],
    ['(await asyncio.create_subprocess_exec("sleep", "0.05")).wait()', 0],
  ])('can await %s', async (expression, expected) => {
    expect(await valueOf(`return await ${expression}`)).toEqual(expected)
  })

  it('overlaps calls in a TaskGroup, and reports what failed in one', async (context) => {
    if (!(await valueOf('hasattr(asyncio, "TaskGroup")'))) context.skip('TaskGroup is new in Python 3.11')
    const group = (call) => `async with asyncio.TaskGroup() as g:\n    t = g.create_task(${call})\nt.result()`
    expect(await valueOf(group('tools.slow(ms=1)'))).toBe(1)
    expect((await run(group('tools.fail()'))).error).toMatchObject({ name: 'ToolCallError', line: 2 })
  })

  it('stops waiting for a call at a timeout of its own', async () => {
    const program =
      'try:\n    await asyncio.wait_for(tools.slow(ms=200), 0.01)\nexcept asyncio.TimeoutError:\n    return 1'
    expect(await valueOf(program)).toBe(1)
  })

  it('starts calls that it does not await, and waits for them but not for timers', async () => {
    const done = []
    const functions = { note: async ({ n }) => sleep(20).then(() => done.push(n)) }
    const program = 'tools.note(n=1)\ntools.note(n=2)\nasyncio.create_task(asyncio.sleep(999))\nreturn 0'
    expect(await valueOf(program, { functions })).toBe(0)
    expect(done).toEqual([1, 2])
  })

  it('hears of a call while it never sleeps', async () => {
    const program = 'call = tools.slow(ms=5)\nwhile not call.done():\n    await asyncio.sleep(0)\ncall.result()'
    expect(await valueOf(program)).toBe(5)
  })

  it('makes more calls at once than the host takes, and passes large values', async () => {
    expect(await valueOf('len(await asyncio.gather(*(tools.echo(n=n) for n in range(5000))))')).toBe(5000)
    expect(await valueOf('len((await tools.echo(s="é" * 2_000_000))["s"])')).toBe(2_000_000)
  })

  it('passes values nested 5,000 deep', async () => {
    const value = await valueOf('v = []\nfor _ in range(5000):\n    v = [v]\nreturn (await tools.echo(v=v))["v"]')
    expect(stringifyJson(value)).toBe('['.repeat(5001) + ']'.repeat(5001))
  })

  it('can catch ToolCallError', async () => {
    const program =
      'try:\n    await tools.fail()\nexcept ToolCallError as e:\n    return [str(e), e.tool_name, e.toolName]'
    expect(await valueOf(program)).toEqual(['no luck', 'fail', 'fail'])
  })

  it.each([
    [{ code: 'HTTP_ERROR', data: { errors: [1] }, status: 404 }, ['HTTP_ERROR', { errors: [1] }, 404]],
    [{}, [null, null, null]],
  ])('can read the details %j of a failure', async (details, value) => {
    const functions = { fail: () => Promise.reject(Object.assign(new Error('no'), details)) }
    const program = 'try:\n    await tools.fail()\nexcept ToolCallError as e:\n    return [e.code, e.data, e.status]'
    expect(await valueOf(program, { functions })).toEqual(value)
  })

  it('sends an integer that a double would round as its digits', async () => {
    const sent = await valueOf('return await tools.echo(a=2**53 - 1, b=[-1234567890123456789])')
    expect(sent).toEqual({ a: 2 ** 53 - 1, b: ['-1234567890123456789'] })
  })

  it('gives plain data for what JSON lacks', async () => {
    const program = `
import dataclasses, datetime, decimal, enum, pathlib
@dataclasses.dataclass
class Point:
    x: int
    tags: set
class Kind(enum.Enum):
    A = "a"
return [Point(1, {3, 2}), (1,), datetime.date(2020, 1, 2), decimal.Decimal("1.10"), Kind.A, pathlib.Path("a/b"),
        {(1, 2): 0, 3: 4}, (n for n in range(2)), 2**70, float("nan"), {"later": tools.slow(ms=1)}]`
    const data = [{ x: 1, tags: [2, 3] }, [1], '2020-01-02', '1.10', 'a', 'a/b', { '[1,2]': 0, 3: 4 }, [0, 1]]
    expect(await valueOf(program)).toEqual([...data, String(2n ** 70n), null, { later: 1 }])
  })

  it('can use a pool of processes', async () => {
    const program =
      'import multiprocessing as m\ndef f(n):\n    return n * 2\nwith m.get_context("fork").Pool(2) as p:\n    return p.map(f, [1, 2])'
    expect(await valueOf(program)).toEqual([2, 4])
  })

  it.each([
    ['```py\nx = 1\n1 / 0\n```', 'ZeroDivisionError', /^division by zero$/, 3],
    ['x = 1\nif x\n    pass', 'SyntaxError', /expected ':'/, 2],
    ['  x = 1\n  y = (', 'SyntaxError', /never closed/, 2],
    ['call = tools.fail()\nx = 1\nawait call', 'ToolCallError', /^no luck$/, 1],
    ['x = 1\ntools.fail()\nreturn 1', 'ToolCallError', /^no luck$/, 2],
    ['async def f():\n    raise KeyError("k")\nasyncio.create_task(f())\nreturn 1', 'KeyError', /'k'/, 2],
    [
      'await tools.fs.read_fiel()',
      'AttributeError',
      /^tools.fs.read_fiel is not a tool. Did you mean tools.fs.read_file\?$/,
      1,
    ],
    [
      'await tools.files.read_file()',
      'AttributeError',
      /^tools.files.read_file is not a tool. Did you mean tools.fs.read_file\?$/,
      1,
    ],
    ['await tools["readFile"]()', 'KeyError', /Did you mean tools.fs.read_file\?$/, 1],
    ['await read_file()', 'NameError', /Did you mean tools.fs.read_file\?$/, 1],
    ['await tools.fs()', 'TypeError', /members: read_file, import/, 1],
    ['await tools.echo(1, 2)', 'TypeError', /one dict, or keyword arguments/, 1],
    ['tools.echo()["a"]', 'TypeError', /forget to await/, 1],
    ['for x in tools.echo(): pass', 'TypeError', /forget to await/, 1],
    ['await tools.echo(a=tools.echo())', 'ToolCallError', /"a" is not a value yet/, 1],
    ['await tools.echo(a=float("inf"))', 'ToolCallError', /Invalid arguments for echo: "a" is inf/, 1],
    ['a = []\na.append(a)\nreturn a', 'TypeError', /circular/, undefined],
    ['from json import nothing', 'ImportError', /\(<stdlib>.json.__init__.py\)$/, 1],
    ['import sys\nsys.exit(3)', 'SystemExit', /^3$/, 2],
    ['x = yield 1', 'SyntaxError', /outside function/, undefined],
  ])('fails clearly for %j', async (program, name, message, line) => {
    const { error } = await run(program)
    expect(error).toMatchObject({ kind: 'exception', name, message: expect.stringMatching(message) })
    expect(error.line).toBe(line)
  })

  it('gets a traceback of its own lines only', async () => {
    const { error } = await run('def parse(text):\n    return json.loads(text)\n\nparse("")')
    expect(error.line).toBe(2)
    expect(error.message.split('\n').slice(1)).toEqual([
      'Traceback (most recent call last):',
      '  line 4, in <module>: parse("")',
      '  line 2, in parse: return json.loads(text)',
    ])
  })

  it.each(['await asyncio.Future()', 'await asyncio.to_thread(int)\nawait asyncio.Event().wait()'])(
    'is told at once that %j can never end',
    async (program) => {
      expect((await run(program)).error.kind).toBe('stalled')
    },
  )

  it('logs every kind of output in order', async () => {
    const program = `
import logging, os, subprocess, sys
print("a", 1)
print("b", file=sys.stderr)
os.write(1, b'{"calls":[]}\\n')
os.write(2, b"\\xff\\n")
subprocess.run(["echo", "child"])
logging.warning("w")
sys.stdout.buffer.write("é".encode())
return 1`
    const logs = ['a 1', 'b', '{"calls":[]}', '\ufffd', 'child', 'WARNING:root:w', 'é']
    expect(await run(program)).toMatchObject({ logs, value: 1 })
  })
})

describe.skipIf(cannotRun)('a Python repl', () => {
  let run
  let valueOf
  beforeAll(async () => void ({ run, valueOf } = await mount({ programFormat: 'repl' })))

  it("keeps an owner's variables, functions and imports, also past an error", async () => {
    const own = { stateOwner: {} }
    await valueOf('import math\nn = 1\nasync def main():\n    return await tools.slow(ms=n)', own)
    expect((await run('n += 1\n1 / 0', own)).error.line).toBe(2)
    expect(await valueOf('math.floor(await main())', own)).toBe(2)
    expect((await run('n', { stateOwner: {} })).error.name).toBe('NameError')
  })

  it('goes on after a run that timed out while it waited', async () => {
    const stateOwner = {}
    const waiting = 'n = 1\nasyncio.run(asyncio.sleep(0.3))\nn = 2'
    expect((await run(waiting, { stateOwner, timeoutMs: 200 })).error.kind).toBe('timeout')
    expect(await valueOf('await asyncio.sleep(0.2)\nn', { stateOwner })).toBe(1)
  })

  it('says that the variables are gone after a kill', async () => {
    const stateOwner = {}
    await run('n = 1\nwhile True: pass', { stateOwner, timeoutMs: 100 })
    expect(await run('"n" in globals()', { stateOwner })).toMatchObject({
      value: false,
      logs: [expect.stringMatching(/are gone/)],
    })
  })

  it('freezes threads between runs', async () => {
    const stateOwner = {}
    const start =
      'import threading, time\nbeats = []\ndef beat():\n    while True:\n        beats.append(time.time())\n        time.sleep(0.005)\nthreading.Thread(target=beat).start()\ntime.sleep(0.02)'
    await valueOf(start, { stateOwner })
    await sleep(500)
    const gap = 'time.sleep(0.05)\nmax(b - a for a, b in zip(beats, beats[1:]))'
    expect(await valueOf(gap, { stateOwner })).toBeGreaterThan(0.2)
  })
})
