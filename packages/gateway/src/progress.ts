import type { ServerContext } from '@modelcontextprotocol/server'
import type { SessionEvent } from '@sluice/session'
import type { ToolProgress } from '@sluice/tools'
import type { Context } from 'cordis'

/** After this many notifications a run is thinned out, so that a busy program cannot flood its client. */
const UNTHINNED = 1000
const THINNED_INTERVAL_MS = 100
/** A client may reset its timeout on progress, so a quiet run says that it is alive. */
const HEARTBEAT_MS = 5000
const MAX_MESSAGE_CHARS = 300

interface Forwarder {
  onEvent(event: SessionEvent): void
  stop(): void
}

/** Tells a client that asked for progress of each call that its program makes, and of what those calls report. */
export function forwardProgress(caller: Context, { _meta, notify }: ServerContext['mcpReq']): Forwarder | undefined {
  const progressToken = _meta?.progressToken
  if (progressToken === undefined) return undefined
  let rootCallId: string | undefined
  let progress = 0
  let sentAt = 0
  let isStopped = false
  const heartbeat = setInterval(() => send('Still running'), HEARTBEAT_MS).unref()

  function send(message: string): void {
    if (isStopped) return
    const now = performance.now()
    // The number must rise with each notification, so it counts them, and a tool's own figures go in the message.
    if (++progress > UNTHINNED && now - sentAt < THINNED_INTERVAL_MS) return
    sentAt = now
    heartbeat.refresh()
    const params = { progressToken, progress, message: message.slice(0, MAX_MESSAGE_CHARS).toWellFormed() }
    // It fails only if the client has gone.
    notify({ method: 'notifications/progress', params }).catch(() => {})
  }

  const stopListening = caller.on('tools/progress', (exec, update) => {
    if (exec.rootCallId === rootCallId) send(`${exec.name}: ${describe(update)}`)
  })
  return {
    stop() {
      isStopped = true
      clearInterval(heartbeat)
      stopListening()
    },
    onEvent({ type, data }) {
      if (type !== 'tool/ptc-dispatch-start') return
      rootCallId = data.rootCallId
      send(data.name)
    },
  }
}

function describe({ progress, total, message }: ToolProgress): string {
  return `${progress}${total === undefined ? '' : `/${total}`}${message ? ` ${message}` : ''}`
}
