import { SluiceError } from '@sluice/core'
import { codeOf, messageOf } from '@sluice/core/internal'
import { answersIn } from '@sluice/runs/internal'
import type { StoredSession } from '@sluice/session'
import { Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { etag } from 'hono/etag'
import { HTTPException } from 'hono/http-exception'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import type { Context } from 'sluice'
import { z } from 'zod'
import { listTools } from './catalog.ts'
import { parseOrKeep } from './content.ts'
import type { Inbox } from './inbox.ts'
import { listSessions } from './rows.ts'
import { Trace } from './trace.ts'
import type { GrantRow, SessionView } from './views.ts'

/** An answer names each request, in about 40 bytes. */
const MAX_BODY_BYTES = 4 << 20
const STATUSES: Record<string, ContentfulStatusCode> = {
  INVALID_INPUT: 400,
  BAD_CONFIG: 400,
  BAD_USAGE: 400,
  RUN_NOT_FOUND: 404,
  GRANT_NOT_FOUND: 404,
  NOT_WAITING: 409,
  SESSION_HELD: 409,
}

const ListQuery = z.object({
  search: z.string().max(200).default(''),
  status: z.string().optional(),
  limit: z.coerce.number().int().min(1).max(10_000).default(100),
})
const Answer = z.strictObject({
  requestId: z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]),
  decision: z.enum(['approve', 'deny', 'retry', 'skip', 'fail']),
  for: z.enum(['run', 'always', 'read-only']).optional(),
  reason: z.string().optional(),
  stop: z.boolean().optional(),
})

/** What the page reads and does. A failure is answered with its message, as plain text. */
export function createApi(ctx: Context, inbox: Inbox): Hono {
  /** The session that was last shown, so that stepping through its calls does not read it again for each. */
  let shown: Trace | undefined

  async function read(id: string): Promise<StoredSession> {
    const stored = await ctx.sessions.read(id)
    if (stored) return stored
    throw new SluiceError('This store has no such run. It may have been pruned.', 'RUN_NOT_FOUND')
  }

  return new Hono()
    .use(etag(), bodyLimit({ maxSize: MAX_BODY_BYTES }))
    .get('/sessions', async (c) => c.json(await listSessions(ctx.sessions, parse(ListQuery, c.req.query()))))
    .get('/sessions/:id', async (c) => {
      const stored = await read(c.req.param('id'))
      const waiting = await inbox.waitingOf(stored.summary)
      shown = new Trace(stored)
      const { row, transcript } = shown
      const { language } = ctx.ptcRuntime
      const answers = answersIn(stored.events)
      return c.json({ row, language, programs: shown.programs(), transcript, answers, waiting } satisfies SessionView)
    })
    .get('/sessions/:id/programs/:program/calls/:call', async (c) => {
      const { id, program, call } = c.req.param()
      if (shown?.row.id !== id) shown = new Trace(await read(id))
      const details = shown.call(Number(program), Number(call))
      return details ? c.json(details) : c.text('This run has no such call.', 404)
    })
    .post('/sessions/:id/answer', async (c) => {
      await inbox.answer(c.req.param('id'), parse(Answer, parseOrKeep(await c.req.text())))
      return c.body(null, 204)
    })
    .post('/sessions/:id/resume', async (c) => {
      inbox.resume((await ctx.runs.show(c.req.param('id'))).runId)
      return c.body(null, 204)
    })
    .get('/inbox', async (c) => c.json(await inbox.list()))
    .get('/grants', async (c) => c.json((await ctx.approval.grants()) satisfies GrantRow[]))
    .post('/grants/:id/revoke', async (c) => {
      await ctx.approval.revoke(c.req.param('id'))
      return c.body(null, 204)
    })
    .get('/presets', (c) => c.json(ctx.presets.names()))
    .get('/tools', async (c) => c.json(await listTools(ctx, c.req.query('preset'), c.req.raw.signal)))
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
