import { describe, expect, test } from 'vitest'
import { createGuest, refusalOf, run } from './source-guest.ts'

describe('a fence or a preamble is taken away', () => {
  test.each([
    '```ts\nreturn 1\n```',
    '\n  ```\nreturn 1\n```  \n',
    '~~~javascript title="a.js"\nreturn 1\n~~~',
    '`````ts\nreturn "```".length - 2\n`````',
    '```ts\r\nreturn 1\r\n```\r\n',
    '```ts\nreturn 1```',
    '```ts\nreturn +`1````',
    '```js return 1```',
    '```return 1```',
    '\ufeff```ts\n#!/usr/bin/env node\nreturn 1\n```',
    '\ufeff#!/usr/bin/env node\nreturn 1',
    '/*\n```js\nreturn 2\n```\n*/ return 1 // no newline',
  ])('%j', async (source) => expect(await run(source)).toBe(1))

  test.each(['```ts\nawait tools.echo(1)', '```\na\n```\nthen\n```\nb\n```', '```\nreturn 1\n```\nDone.'])(
    'but not from %j',
    (source) => expect(refusalOf(source).message).toContain('fence'),
  )
})

describe('the entry point runs once and gives the result', () => {
  const body = '{ await null; return tools.echo(1) }'
  test.each([
    `async () => ${body}`,
    'async () => tools.echo(1);',
    '(() => tools.echo(1))',
    `async function () ${body}`,
    `async function (): Promise<number> ${body}`,
    `const a = 1\nasync function () ${body}`,
    `async function () ${body}()`,
    `async function job() ${body}`,
    `async function job(input) ${body}`,
    `const job = async () => ${body}`,
    `const seen = new Map(); enum E { A }\nfunction helper(x) {}\nasync function job() { helper(); return tools.echo(1) }`,
    `async function job() ${body}\njob`,
    `async (tools) => ${body}`,
    `async function main({ tools }) ${body}`,
    `(async () => ${body})()`,
    `void (async () => ${body})();`,
    `(async () => ${body})()\nconsole.log('started')`,
    `export default async function () ${body}`,
    `export default async function job() ${body}`,
    `export default async function job() ${body}\nawait job()`,
    `export /* a */ default\nasync () => ${body}\nconsole.log('ready')`,
    `async function job() ${body}\nexport default job;`,
    `async function job() ${body}\nexport { job as default }`,
    `function a(n) { return n ? tools.echo(1) : b() }\nfunction b() { return a(1) }\nexport default a`,
    `const make = () => async () => ${body}\nexport default make()`,
    `async function main() ${body}`,
    `export const run = async () => ${body}`,
    `async function main() ${body}\nconsole.log('defined')`,
    `async function main() ${body}\nasync function run() { return main() }`,
    `async function run() ${body}\nasync function main() { return run() }`,
    `const ids = (runs) => runs.map((run) => run.id), o = { run: 1 }; o.run\nasync function run() ${body}`,
    'function main(n = 2) { return n ? main(n - 1) : tools.echo(1) }',
    `async function main() ${body}\nmain()`,
    `async function main() ${body}\nvoid main()`,
    `async function main() ${body}\nmain().catch(console.log); console.log('started')`,
    `main()\nasync function main() ${body}\nfunction unused() { tools.echo(2) }`,
    'main()\nconst late = 1\nasync function main() { await null; return tools.echo(late) }',
    `async function main() ${body}\nexport default main\nmain()`,
  ])('%j', async (source) => {
    const guest = createGuest()
    expect(await guest.run(source)).toBe(1)
    expect(guest.calls).toEqual([1])
  })
})

describe('a function that is not the program stays uncalled', () => {
  test.each([
    'function main() { tools.echo(1) }\nreturn 2',
    'function main() { tools.echo(1) }\nif (false) return 2',
    'function main() { tools.echo(1) }\nconst all = [main]',
    'function run(query) { tools.echo(1) }\n2',
    'console.log(2)\nfunction helper() { tools.echo(1) }',
    'const a = await 2\nfunction helper() { tools.echo(1) }',
    'function a() { tools.echo(1) }\nfunction b() { tools.echo(1) }',
    'class A { constructor() { tools.echo(1) } }\nexport default A',
  ])('%j', async (source) => {
    const guest = createGuest()
    await guest.run(source)
    expect(guest.calls).toEqual([])
  })
})

describe('a trailing expression is the result', () => {
  test.each([
    ['await tools.echo(1);; // done', 1],
    ['if (false) return 2\n1', 1],
    ['1\ntype A = 2\ninterface B {}\nenum C { D }\nexport {}', 1],
    ['"text"', 'text'],
    ['"use strict"; "text"', 'text'],
    ['"use strict"', undefined],
    ['', undefined],
    ['const a = 1', undefined],
    ['setTimeout(() => {}, 0)', undefined],
    ['void 1', undefined],
    ['{ a: 1, b: 2 }', { a: 1, b: 2 }],
    ['{ "a": 1 }', { a: 1 }],
    ['{}', {}],
    ['const a = Number(1)\n{ a }', { a: 1 }],
    ['const a = 1, b = 2;\n{ a, b };', { a: 1, b: 2 }],
    ['const a: number = 1\n{ a: a as number }', { a: 1 }],
    ['const a: number = 1\n{ a, b: { c: [a as number] }, ...{ d: 2 } }', { a: 1, b: { c: [1] }, d: 2 }],
    ['let a = 0\n{ if (a) { a = 1 } }', undefined],
    ['{ outer: for (;;) break outer }', undefined],
    ['export const a = 1; export class B {}; export { a as c }\na', 1],
    ['export default { a: 1 };', { a: 1 }],
    ['const a = 1; export default a', 1],
  ])('%j', async (source, expected) => expect(await run(source)).toEqual(expected))
})

test('a program is sloppy unless it asks to be strict', async () => {
  expect(await run('return (function () { return typeof this })()')).toBe('object')
  expect(await run('"use strict"; return (function () { return typeof this })()')).toBe('undefined')
})

test('a program may shadow any name, the generated ones included', async () => {
  const shadows = 'const tools = 1, Promise = 1, globalThis = 1, Object = 1, undefined = 1, $sluice0_support = 1'
  const source = `${shadows}, \\u0024sluice1_support = 1; namespace N { export let a = 1 }\nasync () => N.a + undefined`
  expect(await run(source)).toBe(2)
  expect(await run('return arguments.length')).toBe(0)
})

describe('there are no imports', () => {
  test.each([
    'import fs from "fs"',
    'import "fs"',
    'import { join } from "path"; const a: string = join()',
    'export * from "fs"',
    'export { a } from "fs"',
    'import fs = require("fs"); fs.read()',
    'return import.meta.url',
    'async function main() { import fs from "fs" }',
  ])('%j is refused', (source) => {
    expect(refusalOf(`\n${source}`)).toMatchObject({ line: 2, message: expect.stringMatching(/import.*tools/) })
  })

  test('a dynamic import rejects when it is reached, at its own line', async () => {
    expect(await run('const a = 1\nimport("f" + "s").catch((error) => error.message)')).toBe('refused fs')
    expect(await run('if (false) await import("fs"); return "import(1)"')).toBe('import(1)')
    expect(await createGuest().failsAt('\n\nawait import("fs")')).toMatchObject({ line: 3 })
  })
})
