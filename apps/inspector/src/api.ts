import { basename } from 'node:path'
import { SluiceError } from '@sluice/core'
import { codeOf, messageOf } from '@sluice/core/internal'
import { answersIn } from '@sluice/runs/internal'
import type { SessionEvent, SessionSummary, StoredSession } from '@sluice/session'
import { Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { etag } from 'hono/etag'
import { HTTPException } from 'hono/http-exception'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import type { Context } from 'sluice'
import { z } from 'zod'
import type { Access } from './access.ts'
import { findWrites, listTools, markReadOnly } from './catalog.ts'
import { parseOrKeep } from './content.ts'
import type { Inbox } from './inbox.ts'
import { listSessions } from './rows.ts'
import { Trace } from './trace.ts'
import type { Me, SessionView } from './views.ts'

/** An answer names each request, in about 40 bytes. */
const MAX_BODY_BYTES = 4 << 20
const STATUSES: Record<string, ContentfulStatusCode> = {
  INVALID_INPUT: 400,
  BAD_CONFIG: 400,
  BAD_USAGE: 400,
  NOT_AN_APPROVER: 403,
  RUN_NOT_FOUND: 404,
  GRANT_NOT_FOUND: 404,
  NOT_WAITING: 409,
  SESSION_HELD: 409,
  CONFIG_CHANGED: 409,
}

const ListQuery = z.object({
  search: z.string().max(200).default(''),
  status: z.string().optional(),
  limit: z.coerce.number().int().min(1).max(10_000).default(100),
})
const CallQuery = z.object({
  search: z.string().max(1000).default(''),
  version: z.coerce.number().default(Infinity),
})
const Answer = z.strictObject({
  requestId: z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]),
  decision: z.enum(['approve', 'deny', 'retry', 'skip', 'fail']),
  for: z.enum(['run', 'always', 'read-only']).optional(),
  reason: z.string().optional(),
  stop: z.boolean().optional(),
})
const Mark = z.strictObject({ tool: z.string(), stamp: z.string() })

export type Env = { Variables: { access: Access } }

/**
 * What the page reads and does, always through the request's `access`. A failure is answered with its message, as
 * plain text. `findEdits` names the config's files that have changed since they were loaded.
 */
export function createApi(ctx: Context, inbox: Inbox, findEdits: () => string[]): Hono<Env> {
  const traceOf = (stored: StoredSession): Trace => new Trace(stored, findWrites(ctx))
  /** The session that was last shown, so that stepping through its calls does not read it again for each. */
  let shown: { summary: SessionSummary; trace: Trace } | undefined

  async function recall(access: Access, id: string, version: number): Promise<Trace> {
    const isKept = shown?.summary.id === id && shown.trace.version >= version && access.reaches(shown.summary)
    if (shown && isKept) return shown.trace
    const stored = await access.read(id)
    return (shown = { summary: stored.summary, trace: traceOf(stored) }).trace
  }

  async function view(access: Access, id: string, isBrief: boolean): Promise<SessionView> {
    const stored = await access.glimpse(id)
    const { summary, events, answered } = stored
    const isWhole = access.reaches(summary)
    const trace = traceOf(stored)
    const isFull = isWhole && !isBrief
    if (isFull) shown = { summary, trace }
    const isTheirs = ({ type, data }: SessionEvent): boolean =>
      type === 'run/asked' || (type === 'run/answered' && answered.has(data.id))
    return {
      row: inbox.rowOf(summary),
      isWhole,
      version: isWhole ? trace.version : 0,
      language: ctx.ptcRuntime.language,
      programs: isFull ? trace.programs() : [],
      transcript: isFull ? trace.transcript : [],
      answers: answersIn(isWhole ? events : events.filter(isTheirs)),
      outcomes: trace.outcomes(answered),
      failure: isWhole ? trace.failure : undefined,
      waiting: await inbox.waitingOf(access, summary),
    }
  }

  function findObstacle(): string | undefined {
    const files = findEdits().map((file) => basename(file))
    if (!files.length) return undefined
    const fact = `${files.join(' and ')} changed after Sluice started, so the rules that it has may be out of date.`
    return `${fact} No run goes on from here until Sluice is started again.`
  }

  function requireCurrentConfig(): void {
    const obstacle = findObstacle()
    if (obstacle) throw new SluiceError(obstacle, 'CONFIG_CHANGED')
  }

  return new Hono<Env>()
    .use(etag(), bodyLimit({ maxSize: MAX_BODY_BYTES }))
    .get('/me', (c) => {
      const { user, isAdmin } = c.var.access.viewer
      return c.json({ user: user?.id, isAdmin, obstacle: findObstacle() } satisfies Me)
    })
    .get('/sessions', async (c) => c.json(await listSessions(c.var.access, parse(ListQuery, c.req.query()))))
    .get('/sessions/:id', async (c) => c.json(await view(c.var.access, c.req.param('id'), 'brief' in c.req.query())))
    .get('/sessions/:id/programs/:program/calls', async (c) => {
      const { search, version } = parse(CallQuery, c.req.query())
      const trace = await recall(c.var.access, c.req.param('id'), version)
      return c.json(trace.search(Number(c.req.param('program')), search))
    })
    .get('/sessions/:id/programs/:program/calls/:call', async (c) => {
      const { id, program, call } = c.req.param()
      const trace = await recall(c.var.access, id, parse(CallQuery, c.req.query()).version)
      const details = trace.call(Number(program), Number(call))
      return details ? c.json(details) : c.text('This run has no such call.', 404)
    })
    .post('/sessions/:id/answer', async (c) => {
      const answer = parse(Answer, parseOrKeep(await c.req.text()))
      // After any other answer, a denial too, the run goes on.
      if (!answer.stop) requireCurrentConfig()
      await inbox.answer(c.var.access, c.req.param('id'), answer)
      return c.body(null, 204)
    })
    .post('/sessions/:id/resume', async (c) => {
      requireCurrentConfig()
      await inbox.resume(c.var.access, c.req.param('id'))
      return c.body(null, 204)
    })
    .post('/sessions/:id/dismiss', async (c) => {
      await inbox.dismiss(c.var.access, c.req.param('id'))
      return c.body(null, 204)
    })
    .get('/inbox', async (c) => c.json(await inbox.list(c.var.access)))
    .get('/answered', async (c) => c.json(await inbox.answered(c.var.access)))
    .get('/grants', async (c) => c.json(await c.var.access.grants()))
    .post('/grants/:id/revoke', async (c) => {
      await c.var.access.revoke(c.req.param('id'))
      return c.body(null, 204)
    })
    .get('/presets', (c) => c.json(c.var.access.presets()))
    .get('/tools', async (c) => {
      requireCurrentConfig()
      return c.json(await listTools(ctx, c.var.access, c.var.access.presetFor(c.req.query('preset'))))
    })
    .post('/tools/mark', async (c) => {
      const { tool, stamp } = parse(Mark, parseOrKeep(await c.req.text()))
      await markReadOnly(ctx, c.var.access, tool, stamp)
      return c.body(null, 204)
    })
    .onError((error, c) =>
      error instanceof HTTPException
        ? error.getResponse()
        : c.text(messageOf(error), STATUSES[codeOf(error) ?? ''] ?? 500),
    )
}

function parse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(input)
  if (error) throw new SluiceError(z.prettifyError(error), 'INVALID_INPUT')
  return data
}
