import { describe, expect, it } from 'vitest'
import { JAVASCRIPT_ENGINES, read, shared, start, TOOLS } from './engines.ts'

describe.each(JAVASCRIPT_ENGINES)('on %s', (runtime) => {
  const odd = ['__proto__', 'constructor', 'fs', 'a.b.c'].map((name) => read(name, () => name))
  const run = shared(runtime, { tools: [...TOOLS, ...odd] })
  const valueOf = async (code) => {
    const { value, error } = await run(code)
    return error ?? value
  }

  describe('names', () => {
    it.each([
      ['return await tools["fs.read_file"]({ path: "a" })', 'text of a'],
      ['const { fs } = tools; return [await fs(), await fs.read_file({ path: "b" })]', ['fs', 'text of b']],
      [
        'return [await tools.__proto__(), await tools.constructor(), await tools.a.b.c()]',
        ['__proto__', 'constructor', 'a.b.c'],
      ],
      [
        'return [Object.keys(tools.a), Object.keys(tools).includes("a"), Object.getPrototypeOf(tools)]',
        [['b.c'], false, null],
      ],
      [
        'return [typeof tools.nope, tools.nope?.(), tools.nope?.deeper(), typeof tools.run_code]',
        ['undefined', null, null, 'undefined'],
      ],
      ['const tools = { own: () => 7 }; return tools.own()', 7],
      ['return (await tools.search_tools({ query: "read a file" }))[0].name', 'fs.read_file'],
    ])('%s', async (code, value) => {
      expect(await valueOf(code)).toEqual(value)
    })

    it.each([
      ['await tools.fs.read_fiel({})', 'Did you mean tools.fs.read_file?'],
      ['await tools.readFile({})', 'Did you mean tools.fs.read_file?'],
      ['const name = "ecoh"; await tools[name]({})', 'Did you mean tools.echo?'],
      ['const { ecoh } = tools; await ecoh({})', 'Did you mean tools.echo?'],
      ['await fs.read_file({})', 'Did you mean tools.fs?'],
      ['await tools.completely_unrelated()', 'These are:'],
      ['await fetch("https://example.test")', 'use the tools'],
      ['return process.env', 'use the tools'],
      ['await import("node:fs")', 'use the tools'],
      ['for (const row of tools.rows({ count: 1 })) {}', 'forget to await'],
    ])('%s says what to do', async (code, advice) => {
      expect((await run(code)).error.message).toContain(advice)
    })

    it('suggests the right name also when the error is caught', async () => {
      expect(await valueOf('try { await tools.ecoh({}) } catch (e) { return e.message }')).toContain('tools.echo')
    })
  })

  describe('arguments', () => {
    it.each([
      ['', {}],
      [
        '{ small: 2n ** 53n - 1n, large: [2n ** 53n, -1234567890123456789n] }',
        { small: 2 ** 53 - 1, large: ['9007199254740992', '-1234567890123456789'] },
      ],
      ['{ a: undefined, b: { c: undefined } }', { b: {} }],
      [
        '{ at: new Date(0), tags: new Set([1]), by: new Map([["k", 2]]) }',
        { at: '1970-01-01T00:00:00.000Z', tags: [1], by: { k: 2 } },
      ],
      ['{ text: "a\\0b\\u2028\\ud800" }', { text: 'a\0b\u2028\ud800' }],
    ])('(%s) arrive as plain data', async (args, value) => {
      expect(await valueOf(`return await tools.mirror(${args})`)).toEqual(value)
    })

    it.each(['NaN', '() => 1', 'Promise.resolve(1)', '(() => { const a = []; a.push(a); return a })()'])(
      'with %s are refused before anything runs',
      async (value) => {
        const { error, calls } = await run(`await tools.mirror({ field: ${value} })`)
        expect(error).toMatchObject({ name: 'ToolCallError', message: expect.stringContaining('mirror') })
        expect(calls).toEqual([])
      },
    )

    it('may nest 5,000 deep', async () => {
      const code = `let deep = []; for (let i = 0; i < 5000; i++) deep = [deep]
        let depth = 0; for (let at = (await tools.mirror({ deep })).deep; at.length; at = at[0]) depth++
        return depth`
      expect(await valueOf(code)).toBe(5000)
    })
  })

  describe('results', () => {
    it.each([
      ['return [Promise.resolve({ inner: tools.echo({ value: "a" }) })]', [{ inner: 'a' }]],
      ['return new Map([["k", new Set([new Promise((done) => setTimeout(done, 1, 2n))])]])', { k: ['2'] }],
      [
        'return (await Promise.allSettled([tools.fail({ message: "no" })]))[0].reason',
        { name: 'ToolCallError', message: 'no', toolName: 'fail' },
      ],
      [
        'const seen = []; [1, 2].forEach(async (id) => seen.push(await tools.mirror({ id }))); return seen',
        [{ id: 1 }, { id: 2 }],
      ],
      ['return new Uint8Array([1, 2])', [1, 2]],
      ['return Array.fromAsync([tools.echo({ value: "a" })])', ['a']],
    ])('%s', async (code, value) => {
      expect(await valueOf(code)).toEqual(value)
    })

    it('counts depth and not size, also through collections', async () => {
      expect(await valueOf('return Array.from({ length: 10_001 }, () => [{}])')).toHaveLength(10_001)
      const code = 'let deep = 1; for (let i = 0; i < 10_001; i++) deep = new Map([["a", deep]]); return deep'
      expect((await run(code)).error.message).toContain('nested more than 10,000 deep')
    })

    it('are logged to 32 levels if they are too deep for JSON', async () => {
      const { logs } = await run(
        'let deep = 1; for (let i = 0; i < 10_001; i++) deep = [deep]; console.log("%j", deep)',
      )
      expect(logs).toEqual([`${'[ '.repeat(32)}[Nested too deeply]${' ]'.repeat(32)}`])
    })

    it('refuses a cycle that runs through a Map', async () => {
      expect((await run('const m = new Map(); m.set("self", m); return m')).error.message).toMatch(/circular/i)
    })
  })

  describe('a rejection', () => {
    it.each([
      '[1].forEach(async () => { throw new Error("lost") }); return 1',
      'Promise.reject(new Error("lost")); return 1',
      'new Promise((_, reject) => reject(new Error("lost"))); return 1',
      'tools.echo({ value: "" }).then(() => { throw new Error("lost") }); return 1',
      'Promise.all([tools.fail({ message: "lost" })]); return 1',
      'class A { async go() { throw new Error("lost") } }; new A().go(); return 1',
      'setTimeout(() => { throw new Error("lost") }); await tools.sleep({ ms: 20 })',
      'await new Promise(async () => { await tools.fail({ message: "lost" }) })',
      'return { late: tools.fail({ message: "lost" }) }',
    ])('fails the run: %s', async (code) => {
      expect((await run(code)).error).toMatchObject({ kind: 'exception', message: 'lost' })
    })

    it.each([
      'const p = (async () => { throw 1 })(); await tools.sleep({ ms: 1 }); p.catch(() => {}); return 1',
      'await Promise.race([1, tools.fail({ message: "loser" })]); return 1',
      'await Promise.any([tools.fail({ message: "a" }), 2]); return 1',
      'class Own extends Promise {}; try { await Own.reject(2) } catch { return 1 }',
      'async function* g() { yield tools.fail({ message: "a" }) }; try { for await (const _ of g()); } catch { return 1 }',
    ])('that is handled does not: %s', async (code) => {
      expect(await valueOf(code)).toBe(1)
    })
  })

  describe('an error', () => {
    it.each([
      ['```ts\r\nconst a: number = 1\r\nnull.x\r\n```', 3],
      ['enum E {\n  A\n}\nawait tools.echo({ value: "" })\nawait tools.fail({ message: "x" })', 5],
      ['const { fail } = tools\n\nawait fail({ message: "x" })', 3],
      ['async function main() {\n  JSON.parse("{")\n}', 2],
      ['\nnew URL("nowhere")', 2],
      ['const a = 1\nconst a = 2', 2],
    ])('in %j is at line %i, with no path of the host', async (code, line) => {
      const { error } = await run(code)
      expect(error.line).toBe(line)
      expect(JSON.stringify(error)).not.toMatch(/packages|node_modules|\.js\b/)
    })

    it('that cannot be read still ends the run', async () => {
      expect((await run('throw new Proxy({}, { get() { throw 1 } })')).error.kind).toBe('exception')
    })
  })

  describe('the clock and chance', () => {
    it('are real enough', async () => {
      const before = Date.now()
      const code =
        'const t = Date.now(); await tools.sleep({ ms: 20 }); while (Date.now() < t + 40); return [t, +new Date() - t]'
      const [started, passed] = await valueOf(code)
      expect(started).toBeGreaterThanOrEqual(before - 1)
      expect(started).toBeLessThanOrEqual(Date.now())
      expect(passed).toBeGreaterThanOrEqual(40)
    })

    it('differ from run to run', async () => {
      const code = 'return [Math.random(), crypto.randomUUID()]'
      const [first, second] = [await valueOf(code), await valueOf(code)]
      expect(new Set([...first, ...second]).size).toBe(4)
    })

    it('fire timers in order, with jobs between them', async () => {
      const code = `const seen = []
        for (const ms of [9, 3, 6, 3]) setTimeout(() => { seen.push(ms); queueMicrotask(() => seen.push("job")) }, ms)
        let ticks = 0; const id = setInterval(() => ++ticks === 3 && clearInterval(id), 1)
        await new Promise((done) => setTimeout(done, 12)); while (ticks < 3) await new Promise(setImmediate)
        await new Promise((done) => setTimeout(done, 5)); return [seen.join(), ticks]`
      expect(await valueOf(code)).toEqual(['3,job,3,job,6,job,9,job', 3])
    })
  })

  describe('a program', () => {
    it('can patch every built-in without breaking the bridge', async () => {
      const code = `const { getOwnPropertyNames } = Object, broken = () => { throw "patched" }
        const owners = [JSON, Reflect, Math, Object, Array, Number, Promise, Object.prototype, Array.prototype,
          String.prototype, Map.prototype, Set.prototype, Function.prototype, Promise.prototype]
        const keys = owners.map((owner) => getOwnPropertyNames(owner))
        for (let o = 0; o < owners.length; o++) for (let k = 0; k < keys[o].length; k++) {
          const key = keys[o][k]
          try { if (key !== "constructor" && key !== "__proto__" && typeof owners[o][key] === "function") owners[o][key] = broken } catch {}
        }
        Array.prototype[Symbol.iterator] = broken
        Object.prototype.toJSON = () => "polluted"
        globalThis.Error = globalThis.Proxy = globalThis.Map = broken
        let caught; try { await tools.fail({ message: "no" }) } catch (error) { caught = error.message }
        return { echoed: await tools.mirror({ list: [1], flat: await tools.mirror({ a: 1 }) }), caught }`
      expect(await valueOf(code)).toEqual({ echoed: { list: [1], flat: { a: 1 } }, caught: 'no' })
    })

    it('reaches nothing of the host', async () => {
      const code = `const error = await tools.fail({ message: "" }).catch((e) => e)
        const reach = (from) => from.constructor.constructor("return typeof process + typeof require")()
        return [reach(tools.echo), reach(error), reach(console.log), reach(await tools.mirror()), reach(new URL("a:b")),
          typeof WebAssembly + typeof SharedArrayBuffer]`
      expect(new Set(await valueOf(code))).toEqual(new Set(['undefinedundefined']))
    })

    it('leaves no global, patch or data to the next run on its engine', async () => {
      const sluice = await start(runtime, { pool: { max: 1 } })
      const probe = `return [typeof left, [].secret, {}.secret, Symbol.for("k").secret, RegExp.$1, console.secret,
        URL.prototype.secret, tools.echo.secret, ToolCallError.secret, Object.getOwnPropertyNames(globalThis).join()]`
      const clean = (await sluice.run(probe)).value
      await sluice.run(`left = 1; /(secret)/.test("secret"); setInterval(() => (left = 2), 1)
        for (const o of [Array.prototype, Object.prototype, console, URL.prototype, tools.echo, ToolCallError]) o.secret = 1`)
      expect(clean[0]).toBe('undefined')
      expect((await sluice.run(probe)).value).toEqual(clean)
    })
  })
})
