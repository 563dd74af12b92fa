import { CONTROL_TOOLS, type ModelAgent, type PlanStep, type TurnOutcome } from '@sluice/agent'
import { textOf } from '@sluice/core'
import { printable } from '@sluice/core/internal'
import type { SessionEvent } from 'sluice'
import { showCall } from '../run-output.ts'
import { oneLine, printNote, printResult } from '../terminal.ts'

const PROGRAM_LINES = 40
const PLAN_MARKS: Record<PlanStep['status'], string> = { pending: '[ ]', in_progress: '[>]', completed: '[x]' }

const STOP_REASONS: Record<Extract<TurnOutcome, { status: 'stopped' }>['cause'], string> = {
  'step-budget': 'it used up its steps (agent.maxSteps)',
  'repeated-call': 'the model kept repeating its calls',
  'plan-only': 'the model only updated its plan',
  denied: 'a person denied a call and said to stop',
  'output-limit': 'the reply reached its limit (model.maxOutputTokens)',
  'content-filter': "the provider's content filter stopped the reply",
}

/** Shows an agent at work: its words on standard output, and all else on standard error. */
export class View {
  readonly #showsText: boolean
  /** What the latest request has streamed. */
  #streamed = ''

  constructor(agent: ModelAgent, { json, quiet }: { json?: boolean; quiet?: boolean }) {
    this.#showsText = !json
    const { ctx, session } = agent
    // These also hear the agents that this one calls, whose words are a tool's result and not the answer.
    ctx.on('agent/request-start', (turn) => void (turn.agent === agent && (this.#streamed = '')))
    ctx.on('agent/text', (turn, text) => void (turn.agent === agent && this.#stream(text)))
    ctx.on('agent/request-end', () => {
      if (this.#streamed && !this.#streamed.endsWith('\n')) this.#stream('\n')
    })
    ctx.on('agent/notice', (_, { message }) => printNote(message, 'yellow'))
    if (!quiet) session.subscribe(showEvent)
  }

  showOutcome(outcome: TurnOutcome): void {
    if (outcome.status === 'input-needed') {
      if (this.#showsText && outcome.text.trim() !== this.#streamed.trim()) printResult(outcome.text)
      printNote('The agent needs your answer.', 'yellow')
    }
    if (outcome.status === 'completed' && !outcome.text.trim()) printNote('The turn ended without an answer.')
    if (outcome.status === 'stopped') printNote(`The turn was stopped: ${STOP_REASONS[outcome.cause]}.`, 'yellow')
    if (outcome.status === 'cancelled') printNote('The turn was cancelled.', 'yellow')
    if (outcome.status === 'failed') printNote(`sluice: ${outcome.error.message}`, 'red')
    printNote(describeCost(outcome))
  }

  #stream(text: string): void {
    this.#streamed += text
    if (this.#showsText) process.stdout.write(printable(text))
  }
}

function showEvent(event: SessionEvent): void {
  const { type, data } = event
  if (type === 'turn/plan')
    printNote(data.plan.map(({ step, status }) => `${PLAN_MARKS[status]} ${oneLine(step)}`).join('\n'))
  else if (type === 'tool/call' && !CONTROL_TOOLS.includes(data.name)) showDirectCall(data.name, data.arguments)
  else if (type === 'tool/result' && data.isError) printNote(`✗ ${oneLine(textOf(data.content), 200)}`, 'red')
  else showCall(event)
}

function showDirectCall(name: string, args: string): void {
  const program = name === 'run_code' ? readProgram(args) : undefined
  if (!program) return printNote(`→ ${oneLine(`${name} ${args}`)}`)
  const lines = program.code.trim().split('\n')
  const rest = lines.length > PROGRAM_LINES ? [`… ${lines.length - PROGRAM_LINES} more lines`] : []
  printNote(`▸ ${oneLine(program.description)}`, 'cyan')
  printNote([...lines.slice(0, PROGRAM_LINES), ...rest].map((line) => `│ ${line}`).join('\n'))
}

function readProgram(args: string): { code: string; description: string } | undefined {
  try {
    const { code, description }: Record<string, unknown> = JSON.parse(args)
    return typeof code === 'string' && typeof description === 'string' ? { code, description } : undefined
  } catch {
    return undefined
  }
}

function describeCost({ steps, usage, durationMs }: TurnOutcome): string {
  const count = (value: number): string => value.toLocaleString('en-US')
  const cached = usage.cachedInputTokens ? ` (${count(usage.cachedInputTokens)} cached)` : ''
  const tokens = `${count(usage.inputTokens)} tokens in${cached}, ${count(usage.outputTokens)} out`
  return `${steps} ${steps === 1 ? 'step' : 'steps'} · ${tokens} · ${(durationMs / 1000).toFixed(1)} s`
}
