import type { SessionSummary } from '@sluice/session'
import { presetOf, userIdIn } from '@sluice/session/internal'
import type { Access } from './access.ts'
import type { SessionList, SessionRow } from './views.ts'

const PAGE = 500
const MAX_SEARCHED = 10_000

interface ListQuery {
  search: string
  status?: string | undefined
  limit: number
}

export function toRow({ id, kind, title = '', status, isHeld, owner, createdAt }: SessionSummary): SessionRow {
  return {
    id,
    isChat: kind !== 'run',
    title,
    status: status === 'running' && !isHeld ? 'interrupted' : status,
    user: userIdIn(owner),
    preset: presetOf(owner),
    createdAt,
  }
}

/** The newest sessions whose title, id, user or preset has every word of the search. */
export async function listSessions(access: Access, { search, status, limit }: ListQuery): Promise<SessionList> {
  const words = search.toLowerCase().split(/\s+/)
  const matches = (row: SessionRow): boolean => {
    const text = `${row.title} ${row.id} ${row.user ?? ''} ${row.preset ?? ''}`.toLowerCase()
    return (!status || row.status === status) && words.every((word) => text.includes(word))
  }

  const query = { status: status === 'interrupted' ? 'running' : status, limit: PAGE }
  const rows: SessionRow[] = []
  let before: string | undefined
  for (let searched = 0; searched < MAX_SEARCHED; searched += PAGE) {
    const page = await access.sessions({ ...query, before })
    rows.push(...page.map(toRow).filter(matches))
    if (rows.length > limit || page.length < PAGE) return { rows: rows.slice(0, limit), hasMore: rows.length > limit }
    before = page.at(-1)?.id
  }
  return { rows, hasMore: false, searched: MAX_SEARCHED }
}
