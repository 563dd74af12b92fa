import { limitDepth } from '../../depth.ts'
import { isRecord, type LibraryModule } from '../environment.ts'
import { Inspector } from '../inspect.ts'

const MAX_INDENT = 32

const consoleModule: LibraryModule = (environment) => {
  const counts = new Map<string, number>()
  const timers = new Map<string, number>()
  let groups = 0

  const write = (render: (inspector: Inspector) => string): void => {
    const room = environment.logRoom()
    if (room <= 0) return environment.log('')
    const text = render(new Inspector(room))
    const indent = '  '.repeat(Math.min(groups, MAX_INDENT))
    environment.log(indent ? indent + text.replaceAll('\n', `\n${indent}`) : text)
  }
  const log = (...args: unknown[]): void => write((inspector) => format(inspector, args))
  const logAs = (title: string, args: unknown[]): void =>
    write((inspector) => (args.length ? `${title}: ${format(inspector, args)}` : title))
  const group = (...label: unknown[]): void => {
    if (label.length) log(...label)
    groups++
  }
  const timeLog = (label: unknown = 'default', ...args: unknown[]): void => {
    const start = timers.get(String(label))
    if (start === undefined) log("Warning: No such label '%s' for console.time()", label)
    else log('%s: %dms', label, (environment.now() - start).toFixed(3), ...args)
  }
  const ignore = (): void => {}

  const console = {
    log,
    info: log,
    warn: log,
    error: log,
    debug: log,
    dirxml: log,
    dir: (value: unknown) => write((inspector) => inspector.value(value)),
    trace: (...args: unknown[]) => logAs('Trace', args),
    assert: (holds: unknown, ...args: unknown[]) => (holds ? undefined : logAs('Assertion failed', args)),
    table: (rows: unknown, columns?: unknown) =>
      isRecord(rows) ? write((inspector) => table(inspector, rows, columns)) : log(rows),
    group,
    groupCollapsed: group,
    groupEnd(): void {
      if (groups) groups--
    },
    count(label: unknown = 'default'): void {
      const count = (counts.get(String(label)) ?? 0) + 1
      counts.set(String(label), count)
      log('%s: %d', label, count)
    },
    countReset: (label: unknown = 'default') => void counts.delete(String(label)),
    time(label: unknown = 'default'): void {
      if (!timers.has(String(label))) timers.set(String(label), environment.now())
    },
    timeLog,
    timeEnd(label: unknown = 'default'): void {
      timeLog(label)
      timers.delete(String(label))
    },
    clear: ignore,
    profile: ignore,
    profileEnd: ignore,
    timeStamp: ignore,
  }
  return { console }
}

export default consoleModule

function format(inspector: Inspector, args: unknown[]): string {
  const parts: string[] = []
  let next = 0
  if (typeof args[0] === 'string' && args.length > 1 && args[0].includes('%')) {
    const fill = (match: string, letter: string): string => {
      if (letter === '%') return '%'
      return next < args.length ? substitute(inspector, letter, args[next++]) : match
    }
    next = 1
    const template = new Inspector(inspector.room * 2 + args.length * 2).text(args[0])
    parts.push(template.replace(/%([sdifjoOc%])/g, fill))
  }
  for (; next < args.length; next++) {
    const value = args[next]
    parts.push(typeof value === 'string' ? inspector.text(value) : inspector.value(value))
    if (inspector.room < 0) break
  }
  return parts.join(' ')
}

function substitute(inspector: Inspector, letter: string, value: unknown): string {
  try {
    if (letter === 'c') return ''
    if (letter === 'j') return inspector.text(String(toJson(value)))
    if (letter === 's' && (typeof value === 'string' || hasOwnText(value))) return inspector.text(String(value))
    if (letter === 'f') return inspector.value(Number.parseFloat(String(value)))
    if (letter === 'i' && typeof value !== 'bigint') return inspector.value(Number.parseInt(String(value)))
    if (letter === 'd' && typeof value !== 'bigint') return inspector.value(Number(value))
  } catch {
    // A value that cannot be converted is still worth showing.
  }
  return inspector.value(value)
}

function toJson(value: unknown): string | undefined {
  const enter = limitDepth()
  return JSON.stringify(value, function (this: unknown, _, item: unknown) {
    return enter(item, this)
  })
}

function hasOwnText(value: unknown): boolean {
  const builtIn = [undefined, Object.prototype.toString, Array.prototype.toString, Date.prototype.toString]
  return isRecord(value) && !builtIn.includes(value.toString)
}

/** Cells are not padded: the reader is a model, and pays for each space. */
function table(inspector: Inspector, data: object, only: unknown): string {
  const { room } = inspector
  const chosen = Array.isArray(only) ? only.map(String) : undefined
  const columns = new Set(chosen)
  const rows: [index: string, cells: Map<string, string>][] = []
  const isIterable = Array.isArray(data) || data instanceof Map
  for (const [key, row] of isIterable ? data.entries() : Object.entries(data instanceof Set ? [...data] : data)) {
    const cells = new Map<string, string>()
    if (!isRecord(row) || row instanceof Date) cells.set('Values', inspector.value(row))
    else {
      for (const name of chosen ?? Object.keys(row)) {
        if (inspector.room >= 0 && Object.hasOwn(row, name)) cells.set(name, inspector.property(row, name))
      }
    }
    for (const name of cells.keys()) columns.add(name)
    rows.push([typeof key === 'string' ? inspector.text(key) : inspector.value(key), cells])
    if (inspector.room < 0) break
  }
  const names = [...columns]
  let text = ['(index)', ...names].join(' | ')
  for (const [index, cells] of rows) {
    if (text.length > room) break
    text += `\n${[index, ...names.map((name) => cells.get(name) ?? '')].join(' | ')}`
  }
  return text
}
