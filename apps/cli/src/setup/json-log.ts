import { messageOf, printable } from '@sluice/core/internal'
import { LOCAL_USER } from '@sluice/session/internal'
import type { Context } from 'sluice'
import { divertNotes } from '../terminal.ts'

type Level = 'info' | 'warn' | 'error'

/** From now on, all that this process writes to standard error is JSON, one object a line. */
export function startJsonLog(): { followRuns(ctx: Context): void } {
  const { stderr } = process
  const write = stderr.write.bind(stderr)
  const lineOf = (level: Level, message: string, fields?: object): string =>
    `${printable(JSON.stringify({ time: new Date(), level, message, ...fields }))}\n`

  divertNotes((text, style) => {
    const level = style === 'red' ? 'error' : style === 'yellow' ? 'warn' : 'info'
    write(lineOf(level, text.replace(/^sluice: /, '')))
  })
  // Plugins, libraries and Node itself write here too.
  stderr.write = (chunk: string | Uint8Array, ...rest: unknown[]) => {
    const text = Buffer.from(chunk).toString().trimEnd()
    return write(text && lineOf('info', text), rest.find((each) => typeof each === 'function') as () => void)
  }
  process.on('uncaughtException', (error) => {
    write(lineOf('error', messageOf(error), { stack: error?.stack }))
    process.exit(1)
  })

  return {
    // A run's description and its error's message are left out, since a model can put arguments in them.
    followRuns: (ctx) =>
      void ctx.on('run/ended', ({ runId, user = LOCAL_USER }, { status, error, calls }) => {
        write(lineOf('info', 'run ended', { runId, user, status, errorKind: error?.kind, calls: calls.length }))
      }),
  }
}
