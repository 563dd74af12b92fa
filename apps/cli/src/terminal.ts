import { styleText } from 'node:util'
import { printable } from '@sluice/core/internal'

type Style = Parameters<typeof styleText>[0]

/** A result, on standard output. */
export function printResult(text: string): void {
  process.stdout.write(`${printable(text)}\n`)
}

export function printJson(json: string): void {
  // These occur only inside strings, where an escape means the same and a terminal cannot obey it.
  process.stdout.write(`${printable(json)}\n`)
}

let writeNote = (text: string, style: Style): void =>
  void process.stderr.write(`${styleText(style, printable(text), { stream: process.stderr })}\n`)

/** Progress and warnings, on standard error. */
export function printNote(text: string, style: Style = 'dim'): void {
  writeNote(text, style)
}

export function divertNotes(write: typeof writeNote): void {
  writeNote = write
}

export function isInteractive(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY
}

/** `text` on one line, of at most `width` characters. */
export function oneLine(text: string, width = 100): string {
  const line = text
    .slice(0, width * 4)
    .trim()
    .replace(/\s+/g, ' ')
  return line.length > width || text.length > width * 4 ? `${line.slice(0, width - 1)}…` : line
}

export function count(n: number, noun: string): string {
  return `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`
}
