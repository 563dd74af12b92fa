// oxlint-disable vitest/expect-expect -- the expect…AsNode functions hold the assertions
import { fileURLToPath } from 'node:url'
import { inspect } from 'node:util'
import { createContext, runInContext } from 'node:vm'
import fc from 'fast-check'
import { Rolldown } from 'tsdown'
import { describe, expect, test } from 'vitest'
import { LIBRARY_GLOBALS } from '../src/guest/library/manifest.ts'
import { createHelpers } from '../src/helpers/index.ts'

const NOW = Date.UTC(2001, 1, 3, 12)
const HOST_LOCALE = new Intl.NumberFormat().resolvedOptions().locale

async function bundle(path) {
  const input = fileURLToPath(new URL(`../src/guest/library/${path}.ts`, import.meta.url))
  const build = await Rolldown.rolldown({ input })
  const { output } = await build.generate({ format: 'iife', name: 'bundled', strict: true })
  return `(() => { ${output[0].code}; return bundled })()`
}

const manifest = await bundle('manifest')
const modules = await Promise.all(
  Object.keys(LIBRARY_GLOBALS).map(async (name) => `${name}: () => ${await bundle(`modules/${name}`)}`),
)

/** Runs in the guest. */
function install({ LIBRARY_GLOBALS, installLocaleMethods }, modules, now, hasNativeIntl) {
  const loaded = {}
  let seed = 1
  const environment = {
    ask(helper, ...args) {
      const { value, name, message } = JSON.parse(globalThis.answer(JSON.stringify([helper, args])))
      if (name) throw Object.assign(new Error(message), { name })
      return value
    },
    now: () => now,
    randomUint32: () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0),
    load: (name) => (loaded[name] ??= modules[name]()(environment)),
  }
  Date.now = () => now
  for (const [module, names] of Object.entries(LIBRARY_GLOBALS)) {
    if (module === 'intl' && hasNativeIntl) continue
    for (const name of names) globalThis[name] = environment.load(module)[name]
  }
  installLocaleMethods(environment.load, hasNativeIntl)
}

/** Calls functions in a realm that has only the ECMAScript built-ins and the bundled library. */
function createGuest({ locale = HOST_LOCALE, hasNativeIntl = false } = {}) {
  const helpers = createHelpers({ locale })
  const answer = (question) => {
    try {
      return JSON.stringify({ value: helpers(...JSON.parse(question)) })
    } catch ({ name, message }) {
      return JSON.stringify({ name, message })
    }
  }
  const context = createContext({ answer })
  const evaluate = (source) => runInContext(source, context)
  evaluate(`(${install})(${manifest}, { ${modules.join()} }, ${NOW}, ${hasNativeIntl})`)
  return (program, ...args) => JSON.parse(evaluate(`(${outcome})(${program}, ${JSON.stringify(args)})`))
}

function outcome(program, args) {
  const keepOddValues = (_, value) => {
    if (value instanceof Map || value instanceof Set || ArrayBuffer.isView(value)) return [...value]
    return typeof value === 'bigint' || value === undefined ? `<${value}>` : value
  }
  try {
    return JSON.stringify({ value: program(...args) }, keepOddValues)
  } catch (error) {
    return JSON.stringify({ threw: error.name })
  }
}

const guest = createGuest()

function expectSameOutcome(program, args) {
  const inNode = JSON.parse(outcome(program, args))
  expect(guest(program, ...args), `${program} with ${inspect(args)}`).toEqual(inNode)
  return inNode
}

const expectSameAsNode = (program, ...args) => expect(expectSameOutcome(program, args)).toHaveProperty('value')
const expectSameErrorAsNode = (program) => expect(expectSameOutcome(program, [])).toHaveProperty('threw')

function expectAlwaysSameAsNode(arbitraries, program, numRuns = 300) {
  let values = 0
  const property = fc.property(...arbitraries, (...args) => {
    if ('value' in expectSameOutcome(program, args)) values++
  })
  fc.assert(property, { seed: 7, numRuns })
  expect(values, 'a program that always throws proves nothing').toBeGreaterThan(numRuns / 20)
}

const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units) })
const anyText = textOf(...'aZ09 +/=-_%&?#\0é€😀', '\ud83d', '\ude00', '\ufeff')
const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 0x30, 0x81, 0xbb, 0xbf, 0xd8, 0xdc, 0xe2, 0xef, 0xf0, 0x9f))
const encoding = fc.constantFrom('utf8', 'UTF-8', 'base64', 'base64url', 'hex', 'latin1', 'ascii', 'utf16le', 'nope')
const position = fc.integer({ min: -4, max: 14 })

describe('Buffer', () => {
  test('encodes and decodes as Node does', () => {
    expectAlwaysSameAsNode([anyText.filter(Boolean), encoding], (text, name) => [
      Buffer.from(text, name),
      Buffer.byteLength(text, name),
    ])
    expectAlwaysSameAsNode([fc.array(byte), encoding.filter(Buffer.isEncoding), position, position], (bytes, ...args) =>
      Buffer.from(bytes).toString(...args),
    )
    expectSameAsNode(() => Buffer.from(Buffer.from('é€a'.repeat(5000)).toString('base64'), 'base64').toString())
  })

  test('searches, compares, joins and writes as Node does', () => {
    const short = textOf('a', 'b', '€')
    expectAlwaysSameAsNode(
      [short, textOf('a', 'b').map((text) => text.slice(0, 2)), position],
      (text, needle, from) => {
        const buffer = Buffer.from(text)
        return [buffer.indexOf(needle, from), buffer.lastIndexOf(needle, from), buffer.includes(97, from)]
      },
    )
    expectAlwaysSameAsNode([short, short, fc.nat(12)], (first, second, size) => {
      const [left, right] = [Buffer.from(first), Buffer.from(second)]
      const target = Buffer.alloc(14, second || 1)
      const joined = [Buffer.concat([left, right]), Buffer.concat([left, right], size)]
      return [joined, left.compare(right), left.equals(right), target.write(first, size), right.copy(target, 9), target]
    })
  })

  test('reads and writes numbers as Node does', () => {
    const kinds = ['Int16', 'UInt16', 'Uint32', 'Int32', 'BigInt64', 'BigUInt64', 'Float', 'Double']
    const kind = fc.constantFrom('Int8', 'UInt8', ...kinds.flatMap((name) => [`${name}LE`, `${name}BE`]))
    expectAlwaysSameAsNode([kind, fc.oneof(position, fc.integer()), position], (name, value, offset) => {
      const buffer = Buffer.alloc(20).subarray(4)
      const end = buffer[`write${name}`](name.startsWith('Big') ? BigInt(value) : value, offset)
      return [end, buffer, buffer[`read${name}`](offset)]
    })
  })

  test('shares memory only where Node does', () => {
    expectSameAsNode(() => {
      const bytes = Uint8Array.of(1, 2, 3)
      const [view, copy] = [Buffer.from(bytes.buffer, 1), Buffer.from(bytes)]
      view.slice(1)[0] = 9
      const revived = Buffer.from(JSON.parse(JSON.stringify(copy)))
      return [bytes, copy, revived, `${view}`, Buffer.isBuffer(view.subarray(1)), Buffer.isBuffer(bytes)]
    })
  })

  test.each([() => Buffer.from(5), () => Buffer.from({}), () => Buffer.alloc('5'), () => Buffer.concat(['a'])])(
    'refuses %s',
    (program) => expect(guest(program)).toEqual({ threw: 'TypeError' }),
  )
})

describe('text encoding', () => {
  test('TextEncoder, atob and btoa match Node', () => {
    expectAlwaysSameAsNode([anyText, fc.nat(12)], (text, size) => {
      const target = new Uint8Array(size)
      return [new TextEncoder().encode(text), new TextEncoder().encodeInto(text, target), target]
    })
    expectAlwaysSameAsNode([anyText], (text) => atob(text))
    expectAlwaysSameAsNode([anyText], (text) => btoa(text))
  })

  test('TextDecoder matches Node, wherever a stream is cut', () => {
    const label = fc.constantFrom('utf8', 'utf-16le', 'utf-16be', 'latin1', 'shift_jis', 'gb18030', 'euc-kr', 'nope')
    const start = fc.constantFrom([], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xf0, 0x9f, 0x98, 0x80])
    const bytes = fc.tuple(start, fc.array(byte)).map((parts) => parts.flat())
    const options = fc.record({ fatal: fc.boolean(), ignoreBOM: fc.boolean() })
    const decodeInChunks = (name, options, bytes, size) => {
      const decoder = new TextDecoder(name, options)
      let text = ''
      for (let at = 0; at < bytes.length; at += size) {
        text += decoder.decode(Uint8Array.from(bytes.slice(at, at + size)), { stream: true })
      }
      return [text + decoder.decode(), decoder.encoding]
    }
    const decodeAtOnce = (name, options, bytes) => {
      const decoder = new TextDecoder(name, options)
      return [decoder.decode(Uint8Array.from(bytes).buffer), decoder.encoding]
    }
    const property = fc.property(label, options, bytes, fc.integer({ min: 1, max: 5 }), (...args) => {
      expectSameOutcome(decodeAtOnce, args)
      expect(guest(decodeInChunks, ...args)).toEqual(guest(decodeAtOnce, ...args))
    })
    fc.assert(property, { seed: 7, numRuns: 1000 })
  })
})

describe('URL', () => {
  const piece = textOf('https:', 'file:', '//', '/', '..', 'a.test', ':8', 'ü', '@', '?', 'a=1', '&', '#', '%2', ' ')

  test('parses as Node does', () => {
    expectAlwaysSameAsNode([piece, fc.oneof(piece, fc.constant('https://b.test/c/d?e#f'))], (input, base) => {
      const url = URL.parse(input, base)
      return [URL.canParse(input), url, url?.origin, url?.host, url?.pathname, url && [...url.searchParams]]
    })
    expectSameErrorAsNode(() => new URL('/no-base'))
    expectSameErrorAsNode(() => new URLSearchParams([['only a name']]))
  })

  test('stays linked to its parameters through any edits', () => {
    const part = fc.constantFrom('href', 'protocol', 'username', 'host', 'port', 'pathname', 'search', 'hash')
    const method = fc.constantFrom('append', 'set', 'delete', 'sort', 'has', 'get', 'getAll')
    const edit = fc.oneof(fc.tuple(part, piece), fc.tuple(method, fc.constantFrom('a', 'b', 'é &'), anyText))
    expectAlwaysSameAsNode([fc.array(edit)], (edits) => {
      const url = new URL('https://a.test/p?b=2&a=%20&b=1#h')
      const params = url.searchParams
      const answers = edits.map(([name, ...args]) => (name in params ? params[name](...args) : (url[name] = args[0])))
      return [answers, url.search, `${url}`, params.size, [...params.keys()], [...params.values()]]
    })
  })

  test.each([
    () => `${new URLSearchParams({ a: 1, b: [2, 3], c: undefined })}`,
    () => `${new URLSearchParams(new Map([['a b', 'ü']]))}`,
    () => `${new URLSearchParams(new URLSearchParams('??a=b=c&&d'))}`,
  ])('builds parameters from source %# as Node does', (program) => expectSameAsNode(program))
})

describe('structuredClone', () => {
  test('copies JSON data, whatever its keys', () => {
    expectAlwaysSameAsNode([fc.json()], (json) => structuredClone(JSON.parse(json)))
    expectSameAsNode(() => Object.keys(structuredClone(JSON.parse('{"__proto__":{"a":1}}'))))
  })

  test('keeps types, cycles and shared memory', () => {
    expectSameAsNode(() => {
      const bytes = Uint8Array.of(1, 2, 3, 4)
      const error = new RangeError('bad', { cause: { code: 1 } })
      const source = { bytes, words: new Uint16Array(bytes.buffer, 2), error, date: new Date(5), holes: Array(2) }
      source.more = [
        new Map([[source, new Set([1n])]]),
        /a/gi,
        Object(1),
        new (class {
          field = 1
        })(),
      ]
      const { words, date, holes, more, ...copy } = structuredClone(source)
      copy.bytes[2] = 9
      const [[key, set]] = more[0]
      const failure = [copy.error instanceof RangeError, copy.error.message, copy.error.cause]
      return [
        bytes,
        words,
        date,
        0 in holes,
        holes.length,
        key.more === more,
        set,
        `${more[1]}`,
        more.slice(2),
        failure,
      ]
    })
  })

  test('takes any depth, and detaches what is transferred', () => {
    const program = () => {
      let value = new ArrayBuffer(2)
      const transfer = [value]
      for (let depth = 0; depth < 50_000; depth++) value = [value]
      for (value = structuredClone(value, { transfer }); Array.isArray(value); ) value = value[0]
      return [value.byteLength, transfer[0].byteLength]
    }
    expect(guest(program)).toEqual({ value: [2, 0] })
  })

  test('refuses what it would lose', () => {
    for (const index of [0, 1, 2, 3, 4]) {
      const refused = (at) =>
        structuredClone([[() => {}, Symbol(), Promise.resolve(), new WeakMap(), new URL('a:b')][at]])
      expect(guest(refused, index)).toEqual({ threw: 'DataCloneError' })
    }
  })
})

describe('crypto', () => {
  test('gives distinct version 4 UUIDs that follow from the seed', () => {
    const program = () => Array.from({ length: 200 }, () => crypto.randomUUID())
    const { value } = createGuest()(program)
    expect(new Set(value).size).toBe(200)
    for (const id of value) expect(id).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/)
    expect(createGuest()(program)).toEqual({ value })
  })

  test('fills only the integer array that it is given', () => {
    const program = () => {
      const words = new Uint16Array(5)
      crypto.getRandomValues(words.subarray(1, 4))
      return Array.from(words, Boolean)
    }
    expect(createGuest()(program)).toEqual({ value: [false, true, true, true, false] })
    expectSameErrorAsNode(() => crypto.getRandomValues(new Float32Array(1)))
    expectSameErrorAsNode(() => crypto.getRandomValues(new Uint8Array(65_537)))
  })
})

describe('Intl', () => {
  const locale = fc.constantFrom('en-US', 'en-GB', 'de', 'sv', 'da', 'tr', 'ja', 'ar-EG', ['xx', 'fr'], 'xx', 'no good')
  const someOf = (choices) => {
    const fields = Object.entries(choices).map(([name, values]) => [name, fc.constantFrom(...values)])
    return fc.record(Object.fromEntries(fields), { requiredKeys: [] })
  }

  test('formats numbers as Node does', () => {
    const options = someOf({
      style: ['currency', 'percent'],
      currency: ['USD', 'JPY'],
      notation: ['compact', 'scientific'],
      maximumFractionDigits: [0, 4, '2', 101],
      useGrouping: [false, 'min2'],
    })
    const value = fc.oneof(fc.double().map(String), fc.constantFrom('-0', 'NaN', '-Infinity', '1.005', '1234567.5'))
    expectAlwaysSameAsNode([locale, options, value], (locales, options, text) => {
      const formatter = Intl.NumberFormat(locales, options)
      const formatted = [+text, text, 10n ** 30n + 1n, null, undefined].map(formatter.format)
      const viaMethods = [+text, 5n ** 40n, [1000, null, [2000]], Int32Array.of(-5000)].map((value) =>
        value.toLocaleString(locales, options),
      )
      return [formatted, viaMethods, formatter.formatToParts(+text), formatter.resolvedOptions()]
    })
  })

  test('formats dates as Node does', () => {
    const options = someOf({
      timeZone: ['UTC', 'America/New_York', 'Asia/Kolkata', 'Nowhere'],
      month: ['long', '2-digit'],
      hour: ['numeric'],
      hour12: [true, false],
    })
    expectAlwaysSameAsNode([locale, options, fc.integer()], (locales, options, seconds) => {
      const date = new Date(seconds * 1000)
      const formatter = new Intl.DateTimeFormat(locales, options)
      const texts = ['', 'Date', 'Time'].map((part) => date[`toLocale${part}String`](locales, options))
      return [texts, formatter.format(date), formatter.formatToParts(+date), formatter.formatRange(date, 3e12)]
    })
  })

  test('compares text as Node does, with or without the ASCII shortcut', () => {
    const options = someOf({
      numeric: [true],
      sensitivity: ['base', 'accent', 'case'],
      caseFirst: ['upper', 'false'],
      ignorePunctuation: [true, false],
      usage: ['search', 'sort'],
    })
    const word = fc.oneof(fc.string(), textOf(...'aAbB0019 -'), textOf(...'aAäzıI\t1'))
    const compareAll = (locales, options, words) => {
      const { compare } = new Intl.Collator(locales, options)
      return words.flatMap((a) => words.map((b) => [compare(a, b), a.localeCompare(b, locales, options)]))
    }
    expectAlwaysSameAsNode([fc.oneof(fc.constant('en'), locale), options, fc.array(word)], compareAll, 150)
    const ascii = Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index))
    expectSameAsNode(compareAll, 'en', {}, ascii)
    expectSameAsNode(compareAll, 'en', { numeric: true }, [...ascii, '00', '9'.repeat(250), '1'.repeat(300)])
  })

  test.each([
    () => ['b', 'Cherry', 'apple', 'é'].sort((a, b) => a.localeCompare(b)),
    () => ['i'.toLocaleUpperCase('tr'), 'I'.toLocaleLowerCase(['tr']), 'ß'.toLocaleUpperCase()],
    () => [new Date(Number.NaN).toLocaleString(), new Date(0).toLocaleString('en', { dateStyle: 'full' })],
    () => new Intl.NumberFormat(new Intl.Locale('de'), Object.create({ style: 'percent' })).formatRange(1, 2n),
    () => [1, 2, 3, 11].map((n) => new Intl.PluralRules('en', { type: 'ordinal' }).select(n)),
    () => new Intl.PluralRules('sl').selectRange(102, 201),
    () => [-1, -0, 0, 2].map((n) => new Intl.RelativeTimeFormat('es').formatToParts(n, 'days')),
    () => [new Intl.ListFormat('en').format(new Set('abc')), new Intl.ListFormat('de').formatToParts()],
    () => ['US', 'QQ'].map((code) => new Intl.DisplayNames('fr', { type: 'region', fallback: 'none' }).of(code)),
    () => new Intl.DurationFormat('en', { style: 'long' }).format({ hours: 1, minutes: 30 }),
    () => [...new Intl.Segmenter().segment('a👨‍👩‍👧e\u0301')],
    () =>
      [-1, 0, 3, 4, 7, 9].map((at) =>
        new Intl.Segmenter('en', { granularity: 'word' }).segment('Hi, there').containing(at),
      ),
    () => [Intl.getCanonicalLocales(['EN-us', 'en-US']), Intl.supportedValuesOf('unit')],
    () => Intl.Collator.supportedLocalesOf(['xx', 'de-AT']),
    () => {
      const locale = new Intl.Locale('zh-u-kn', { region: 'TW', hourCycle: 'h23' })
      return [`${locale.maximize()}`, `${locale.minimize()}`, locale.script, locale.numeric, locale.getWeekInfo()]
    },
    () => {
      class Money extends Intl.NumberFormat {}
      const money = new Money('en')
      return [money.format(1e3), money.format === money.format, Intl.Collator() instanceof Intl.Collator, `${money}`]
    },
    () => Object.getOwnPropertyNames(Intl).sort(),
  ])('answers question %# as Node does', (program) => expectSameAsNode(program))

  test.each([
    () => new Intl.DateTimeFormat().format(Number.NaN),
    () => new Intl.DateTimeFormat().formatRange(0),
    () => new Intl.NumberFormat('en', null),
    () => new Intl.NumberFormat('en', { maximumFractionDigits: Number.NaN }),
    () => Intl.PluralRules(),
    () => new Intl.ListFormat().format([1]),
  ])('refuses bad input %# as Node does', (program) => expectSameErrorAsNode(program))

  test('falls back to the locale of the run', () => {
    const program = () => [(1234.5).toLocaleString(), new Intl.NumberFormat('xx').format(1234.5)]
    expect(createGuest({ locale: 'de-DE' })(program)).toEqual({ value: ['1.234,5', '1.234,5'] })
  })

  test.each([true, false])('formats the time of the run when given none (native Intl: %s)', (hasNativeIntl) => {
    const program = () => {
      const formatter = new Intl.DateTimeFormat('en', { year: 'numeric', timeZone: 'UTC' })
      return [formatter.format(), formatter.formatToParts()[0].value, formatter.format(0)]
    }
    expect(createGuest({ hasNativeIntl })(program)).toEqual({ value: ['2001', '2001', '1970'] })
  })
})
