import { answerBy, choicesFor, describeQuestion, MAX_REASON_CHARS } from '@sluice/approval/internal'
import type { Answer, Context, Question } from 'sluice'
import { answerElicitations } from './elicitations.ts'
import { askLine } from './prompt.ts'
import { isInteractive, printNote } from './terminal.ts'

const KEYS: Record<string, string> = { once: 'y', run: 'r', always: 'a', 'read-only': 'o', deny: 'n', stop: 's' }

/** Answers this command's questions: all with yes, or by asking at the terminal. With neither, nobody answers. */
export function answerApprovals(ctx: Context, { yes }: { yes?: boolean }): void {
  if (isInteractive() && !yes) answerElicitations(ctx)
  if (yes) {
    ctx.on('approval/request', async ({ answer }) => answer?.({ decision: 'approve', via: '--yes' }) ?? 'allowed-once')
  } else if (isInteractive()) {
    ctx.on('approval/request', async (request) => {
      const outcome = await answerBy(request, ask)
      // The person is there, and has pressed Ctrl-C or Ctrl-D.
      return outcome === 'unavailable' ? 'cancelled' : outcome
    })
  }
}

async function ask(question: Question, signal: AbortSignal): Promise<Answer | undefined> {
  const [headline, ...details] = describeQuestion(question).split('\n')
  const choices = choicesFor(question)
  printNote(`\n${headline}`, 'yellow')
  printNote(details.join('\n'), 'reset')
  printNote(`\n${choices.map(({ name, label }) => `  ${KEYS[name]}  ${label}`).join('\n')}`, 'reset')
  printNote('After n or s you can add a reason, which the program and the model hear.')
  const line = await askLine('Run it? [y/N] ', signal)
  if (line === undefined) return undefined

  const [, word = '', rest = ''] = /^\s*(\S*)\s*(.*)$/s.exec(line) ?? []
  const key = word
    .toLowerCase()
    .replace(/^yes$/, 'y')
    .replace(/^no[,.:]?$/, 'n')
  const { answer } = choices.find(({ name }) => key === KEYS[name] || key === name) ?? {}
  // "a bad idea" must not pass for "always", so only a denial can have more words.
  if (answer && !(rest && answer.decision === 'approve')) {
    return { ...answer, reason: rest.slice(0, MAX_REASON_CHARS), via: 'terminal' }
  }
  return { decision: 'deny', all: true, reason: line.trim().slice(0, MAX_REASON_CHARS), via: 'terminal' }
}
