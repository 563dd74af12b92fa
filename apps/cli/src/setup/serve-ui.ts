import { randomBytes } from 'node:crypto'
import type { Ui } from '@sluice/inspector/internal'
import type { Sluice } from 'sluice'
import { followEdits } from 'sluice/internal'

const BASE = '/ui'

interface ServedUi extends Pick<Ui, 'close'> {
  /** What to print, if anything may be. */
  path: string | undefined
}

/**
 * Serves the inspector beside MCP, and loads it when it is first asked for.
 * Without `auth` it needs a token of its own, since a model's client has all that `/mcp` asks for.
 */
export function serveUi(sluice: Sluice, { logFormat }: { logFormat?: string }): ServedUi {
  const { site } = sluice.ctx
  const token = site.auth ? undefined : randomBytes(32).toString('base64url')
  const findEdits = followEdits(sluice.ctx)
  let ui: Ui | undefined
  let isClosed = false
  site.route(BASE, async (request, visit) => {
    const { createUi, identifyByLink } = await import('@sluice/inspector/internal')
    if (isClosed) return new Response('The gateway is shutting down.', { status: 503 })
    ui ??= createUi(sluice, { base: BASE, findEdits })
    return ui.serve(request, () => (token ? identifyByLink(request, token) : visit.identify()))
  })
  const close = async (): Promise<void> => {
    isClosed = true
    await ui?.close()
  }
  if (!token) return { path: `${BASE}/`, close }
  // The link opens every run, so it stays out of the log of a gateway that is deployed.
  const isLogged = logFormat === 'json' || (process.env.SLUICE_TOKEN && !process.stderr.isTTY)
  return { path: isLogged ? undefined : `${BASE}/#token=${token}`, close }
}
