import { lacksPython, lacksSandbox } from '../../ptc-runtime-python/tests/python.ts'

// The programs of the conformance suite, in each language. A runaway is: name, program, failure kind, the setting
// that its message must name, and any limits that it needs.

const typescript = {
  programs: {
    nest: (depth) => `let deep = []; for (let i = 1; i < ${depth}; i++) deep = [deep]`,
    logCallReturn: 'console.log("hello")\nreturn { said: await tools.echo({ value: "añ€😀\\0\\"\\n" }) }',
    overlap:
      'const order = []\nawait Promise.all([tools.first(), tools.second()].map(async (p) => order.push(await p)))\nreturn order',
    catchFailure: 'try { await tools.fail({ message: "no luck" }) } catch (e) { return [e.toolName, e.message] }',
    throwAtLine3: 'console.log("before")\nawait tools.sleep({ ms: 1 })\nthrow new Error("here")',
    floatingCall: 'tools.sleep({ ms: 20 })\nreturn 1',
    largeValues: 'return (await tools.echo({ value: "é".repeat(3e6) })).length',
    burstOf5000: 'return (await Promise.all(Array.from({ length: 5000 }, () => tools.mirror()))).length',
    logFlood: 'for (let i = 0; i < 20000; i++) console.log("línea", i)\nreturn "done"',
    neverSettles: 'await new Promise(() => {})',
    leaveTraces: 'globalThis.trace = 1\nArray.prototype.trace = 2\nJSON.trace = 3',
    findTraces: 'return [globalThis.trace, [].trace, JSON.trace].filter(Boolean)',
    logBefore: 'console.log("before")',
    checkpoint: 'return await tools.checkpoint()',
    spin: 'for (;;);',
    spinAfterCheckpoint: 'await tools.checkpoint()\nfor (;;);',
    remember:
      'const { kept } = { kept: await tools.echo({ value: "kept" }) }\nfunction shout(text: string) { return text + "!" }',
    recall: 'shout(kept)',
  },
  runaways: [
    ['a loop after an await', 'await tools.mirror(); for (;;);', 'timeout', 'timeoutMs'],
    ['endless calls', 'for (;;) await tools.sleep({ ms: 1 })', 'timeout', 'timeoutMs'],
    ['endless jobs', 'for (;;) await null', 'timeout', 'timeoutMs'],
    ['a slow regular expression', 'return /^(a+)+$/.test("a".repeat(64) + "b")', 'timeout', 'timeoutMs'],
    ['a loop in a getter of the result', 'return { get a() { for (;;); } }', 'timeout', 'timeoutMs'],
    ['one long step', 'for (;;);', 'timeout', 'cpuMs', { cpuMs: 300 }],
    [
      'work that is spread over many steps',
      'for (;;) { await tools.mirror(); for (let i = 0; i < 1e5; i++); }',
      'timeout',
      'cpuMs',
      { cpuMs: 300 },
    ],
    [
      'many arrays, though it catches errors',
      'const a = []; for (;;) try { a.push(new Array(1e5).fill(1.5)) } catch {}',
      'memory-limit',
      'memoryMb',
    ],
    ['one huge array', 'new Array(1e8).fill(1.5)', 'memory-limit', 'memoryMb'],
    ['a growing Map', 'const m = new Map(); for (let i = 0; ; i++) m.set(i, i)', 'memory-limit', 'memoryMb'],
    ['deep recursion', 'const f = (n) => f(n + 1) + 1; f(0)', 'exception', 'stackKb'],
    ['a flood of calls', 'for (;;) tools.mirror()', 'call-limit', 'maxCalls', { maxCalls: 5000 }],
    [
      'a flood of results',
      'for (;;) await tools.rows({ count: 1000 })',
      'output-limit',
      'transferBytes',
      { transferBytes: 1e6 },
    ],
    ['a huge result', 'return "é".repeat(2e6)', 'output-limit', 'valueBytes', { valueBytes: 3e6 }],
    [
      'a huge argument',
      'await tools.echo({ value: "x".repeat(2e6) })',
      'output-limit',
      'valueBytes',
      { valueBytes: 1e6 },
    ],
  ],
}

const python = {
  programs: {
    nest: (depth) => `deep = []\nfor _ in range(${depth - 1}): deep = [deep]`,
    logCallReturn: 'print("hello")\nreturn {"said": await tools.echo(value="añ€😀\\0\\"\\n")}',
    overlap:
      'import asyncio\norder = []\nasync def note(call):\n    order.append(await call)\nawait asyncio.gather(note(tools.first()), note(tools.second()))\nreturn order',
    catchFailure:
      'try:\n    await tools.fail(message="no luck")\nexcept ToolCallError as e:\n    return [e.tool_name, str(e)]',
    throwAtLine3: 'print("before")\nawait tools.sleep(ms=1)\nraise ValueError("here")',
    floatingCall: 'tools.sleep(ms=20)\nreturn 1',
    largeValues: 'return len(await tools.echo(value="é" * 3_000_000))',
    burstOf5000: 'import asyncio\nreturn len(await asyncio.gather(*[tools.mirror() for _ in range(5000)]))',
    logFlood: 'for i in range(20000):\n    print("línea", i)\nreturn "done"',
    neverSettles: 'import asyncio\nawait asyncio.Future()',
    leaveTraces: 'import builtins, colorsys\nbuiltins.trace = 1\ncolorsys.trace = 2',
    findTraces: 'import builtins, colorsys\nreturn [m.trace for m in (builtins, colorsys) if hasattr(m, "trace")]',
    logBefore: 'print("before")',
    checkpoint: 'return await tools.checkpoint()',
    spin: 'while True: pass',
    spinAfterCheckpoint: 'await tools.checkpoint()\nwhile True: pass',
    remember: 'kept = await tools.echo(value="kept")\ndef shout(text: str) -> str:\n    return text + "!"',
    recall: 'shout(kept)',
  },
  runaways: [
    ['a loop after an await', 'await tools.mirror()\nwhile True: pass', 'timeout', 'timeoutMs'],
    ['endless calls', 'while True: await tools.sleep(ms=1)', 'timeout', 'timeoutMs'],
    ['endless jobs', 'import asyncio\nwhile True: await asyncio.sleep(0)', 'timeout', 'timeoutMs'],
    ['a slow regular expression', 'import re\nre.match("^(a+)+$", "a" * 64 + "b")', 'timeout', 'timeoutMs'],
    [
      'work that is spread over many steps',
      'while True:\n    await tools.mirror()\n    sum(range(100_000))',
      'timeout',
      'cpuMs',
      { cpuMs: 1000 },
    ],
    ['many lists', 'a = []\nwhile True: a.append([1.5] * 100_000)', 'memory-limit', 'memoryMb'],
    ['one huge list', '[1.5] * 100_000_000', 'memory-limit', 'memoryMb'],
    ['deep recursion', 'def f(n): return f(n + 1) + 1\nf(0)', 'exception', 'stackKb'],
    ['a flood of calls', 'while True: tools.mirror()', 'call-limit', 'maxCalls', { maxCalls: 5000 }],
    [
      'a flood of results',
      'while True: await tools.rows(count=1000)',
      'output-limit',
      'transferBytes',
      { transferBytes: 1e6 },
    ],
    ['a huge result', 'return "é" * 2_000_000', 'output-limit', 'valueBytes', { valueBytes: 3e6 }],
  ],
}

export const ENGINES = [
  { runtime: 'quickjs', ...typescript, hasProcess: false },
  { runtime: 'isolated-vm', ...typescript, hasProcess: true },
  {
    runtime: 'python',
    ...python,
    hasProcess: true,
    skip: (lacksPython || lacksSandbox()) && 'it needs python3 and bubblewrap',
  },
]
