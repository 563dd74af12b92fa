import type { JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject, printable, stringifyJson } from '@sluice/core/internal'
import type { Answer, Call } from './answers.ts'
import { describeApprovers } from './approvers.ts'

/** One question as a person meets it, in a terminal, a form or the inspector. */
export interface Question {
  kind: 'approval' | 'plan' | 'in-doubt'
  /** What the run is for, in its author's words. */
  description?: string | undefined
  calls: readonly (Call & {
    reason: string
    /** @internal */
    isDefault?: true
    /** @internal */
    declaresWrite?: true
    approvers?: string[]
  })[]
}

/** Puts a question to a person. It gives nothing if they do not answer. */
export type Asker = (question: Question, signal: AbortSignal) => Promise<Answer | undefined>

export interface Choice {
  name: string
  label: string
  answer: Answer
}

const approve = (reach?: Answer['for']): Answer => ({ decision: 'approve', all: true, for: reach })

/** The answers that make sense for a question. Each covers every call that it shows. */
export function choicesFor({ kind, calls }: Question): Choice[] {
  if (kind === 'in-doubt') {
    return [
      { name: 'retry', label: 'Send it again', answer: { decision: 'retry' } },
      { name: 'skip', label: 'Go on without it', answer: { decision: 'skip' } },
      { name: 'fail', label: 'Give the program an error', answer: { decision: 'fail' } },
    ]
  }
  const isOneTool = calls.every(({ name }) => name === calls[0]?.name)
  const tools = isOneTool ? 'this tool' : 'these tools'
  // A longer reach spares only the default question.
  const hasReach = kind === 'approval' && calls.every(({ isDefault }) => isDefault)
  const choices: (Choice | false)[] = [
    { name: 'once', label: calls.length > 1 ? `Allow these ${calls.length} calls` : 'Allow once', answer: approve() },
    hasReach && { name: 'run', label: `Allow ${tools} for this run`, answer: approve('run') },
    hasReach && { name: 'always', label: `Always allow ${tools}`, answer: approve('always') },
    hasReach &&
      isOneTool &&
      !calls[0]?.declaresWrite && { name: 'read-only', label: 'This tool only reads', answer: approve('read-only') },
    { name: 'deny', label: 'Deny', answer: { decision: 'deny', all: true } },
    { name: 'stop', label: 'Deny, and stop the run', answer: { decision: 'deny', all: true, stop: true } },
  ]
  return choices.filter((choice) => choice !== false)
}

function headlineOf({ kind, calls }: Question): string {
  const name = calls.every((call) => call.name === calls[0]?.name) ? oneLine(calls[0]?.name ?? '') : undefined
  if (kind === 'plan') return `Allow this plan of ${count(calls.length, 'write')}?`
  const subject = calls.length === 1 ? name : `${calls.length} calls${name ? ` of ${name}` : ''}`
  return `${kind === 'in-doubt' ? 'What should be done about' : 'Allow'} ${subject}?`
}

export interface CallGroup<Asked> {
  name: string
  reason: string
  /** The fields that all of several calls have alike. */
  shared: JsonObject
  /** `number` is the call's place in the question, from 1, and `own` its arguments without the shared ones. */
  calls: (Asked & { number: number; own: JsonValue })[]
}

/** The calls of a question, by tool and by why they ask. */
export function groupCalls<Asked extends Question['calls'][number]>(calls: readonly Asked[]): CallGroup<Asked>[] {
  const numbered = calls.map((call, index) => ({ ...call, number: index + 1 }))
  return [...Map.groupBy(numbered, ({ name, reason }) => `${name}\n${reason}`).values()].map((group) => {
    const { name, reason } = group[0] as Asked
    const shared = group.length > 1 ? sharedFields(group.map((call) => call.arguments)) : {}
    return { name, reason, shared, calls: group.map((call) => ({ ...call, own: without(call.arguments, shared) })) }
  })
}

/** The whole question as text. Nothing that an answer covers is left out, and nothing in it can pass for our words. */
export function describeQuestion(question: Question): string {
  const { description, calls } = question
  const reasons = new Set(calls.map(({ reason }) => reason))
  const why = (reason: string): string => `Why it asks: ${oneLine(reason)}.`
  const head = [
    headlineOf(question),
    description && `Task: ${oneLine(description)}`,
    reasons.size === 1 && why([...reasons].join()),
    calls[0]?.approvers && `Who may answer: ${oneLine(describeApprovers(calls[0].approvers))}.`,
  ]
  const groups = groupCalls(calls).map(({ name, reason, shared, calls: group }) => {
    const { number, own } = group[0] as (typeof group)[number]
    const note = reasons.size > 1 ? [`  ${why(reason)}`] : []
    if (group.length === 1)
      return [`${calls.length > 1 ? `${number}. ` : ''}${oneLine(name)}`, ...note, ...describeArguments(own, 1)]
    if (!Object.keys(shared).length && group.every((call) => isShort(json(call.arguments)))) {
      return [...group.map((call) => `${call.number}. ${oneLine(name)} ${json(call.arguments)}`), ...note]
    }
    return [
      `${oneLine(name)}, ${group.length} calls`,
      ...note,
      ...(Object.keys(shared).length ? ['  In all of them:', ...describeArguments(shared, 2)] : []),
      ...group.flatMap((call) => numberedCall(call.number, call.own)),
    ]
  })
  return escapeInvisible([head.filter(Boolean), ...groups].map((lines) => lines.join('\n')).join('\n\n'))
}

function numberedCall(number: number, args: JsonValue): string[] {
  const label = `  ${number}. `
  const [first = '(nothing more)', ...rest] = describeArguments(args)
  return [label + first, ...rest.map((line) => ' '.repeat(label.length) + line)]
}

function sharedFields([first, ...others]: JsonValue[]): JsonObject {
  const isShared = ([key, value]: [string, JsonValue]): boolean => {
    const text = stringifyJson(value)
    return others.every((args) => isJsonObject(args) && Object.hasOwn(args, key) && stringifyJson(args[key]) === text)
  }
  return isJsonObject(first) ? Object.fromEntries(Object.entries(first).filter(isShared)) : {}
}

function without(args: JsonValue, shared: JsonObject): JsonValue {
  if (!isJsonObject(args)) return args
  return Object.fromEntries(Object.entries(args).filter(([key]) => !Object.hasOwn(shared, key)))
}

/** Deeper levels are shown as JSON, so that indentation stays bounded. */
const MAX_LEVELS = 8
const INLINE_CHARS = 80

/** Each field on a line of its own. Text that JSON would fill with escapes is shown as it is, behind a bar that it cannot leave. */
export function describeArguments(value: JsonValue, level = 0): string[] {
  const indent = '  '.repeat(level)
  if (typeof value !== 'object' || value === null) return [indent + json(value)]
  return Object.entries(value).flatMap(([key, item]) => {
    const label = `${indent}${Array.isArray(value) ? '-' : `${json(key)}:`}`
    if (typeof item === 'string' && /[\n"\\]/.test(item)) {
      return [label, ...item.split('\n').map((line) => `${indent}  | ${escapeBreaks(line)}`)]
    }
    const text = json(item)
    if (typeof item !== 'object' || isShort(text) || level >= MAX_LEVELS) return [`${label} ${text}`]
    return [label, ...describeArguments(item, level + 1)]
  })
}

function isShort(text: string): boolean {
  return text.length <= INLINE_CHARS && !text.includes('\\')
}

function json(value: JsonValue): string {
  return escapeBreaks(stringifyJson(value))
}

/** Some screens start a new line at these. */
function escapeBreaks(text: string): string {
  return text.replace(/[\r\u2028\u2029]/g, (char) => (char === '\r' ? '\\r' : spellOut(char)))
}

/** A screen shows nothing for these. Emoji keep their joiners. */
function escapeInvisible(text: string): string {
  return printable(text).replace(/(?!\u200d|\ufe0f)\p{Default_Ignorable_Code_Point}/gu, spellOut)
}

function spellOut(char: string): string {
  return char.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim().replace(/\.$/, '')
}

function count(n: number, noun: string): string {
  return `${n} ${noun}${n === 1 ? '' : 's'}`
}
