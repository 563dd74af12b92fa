import { subscribe } from 'node:diagnostics_channel'
import { writeSync } from 'node:fs'
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Sluice } from '../../../packages/sluice/dist/index.js'
import { now, type Sabotage, type Sighting } from './record.ts'

// A plugin for each replica. It reports what Node's HTTP server sees of each request, and asks the gateway nothing.

export const name = 'witness'
export const inject = ['sessions']

export function apply(ctx: Sluice['ctx']): void {
  const open = new Set<(sighting: Sighting) => void>()
  process.prependListener('SIGTERM', () => {
    for (const report of open) report('signalled')
  })

  subscribe('http.server.request.start', (message) => {
    const { request, response } = message as { request: IncomingMessage; response: ServerResponse }
    const { 'x-call': call, 'x-cancels': cancels } = request.headers
    const report = (sighting: Sighting): void => void writeSync(1, `\nseen ${call ?? cancels} ${sighting} ${now()}\n`)
    if (cancels) response.on('finish', () => report('givenUp'))
    if (!call) return
    report('arrived')
    open.add(report)
    response.on('close', () => open.delete(report) && report('givenUp'))
    const write = response.write.bind(response) as (chunk: Uint8Array) => boolean
    response.write = (chunk: Uint8Array): boolean => {
      const text = Buffer.from(chunk).toString()
      if (text.includes('"result":') && open.delete(report)) {
        if (text.includes('"inputRequests":')) report('asked')
        else if (/finished \w+|The program failed|with the runId/.test(text)) report('answered')
        else report('putOff')
      }
      return write(chunk)
    }
  })

  // Each breaks one rule, to show that the benchmark would notice.
  const sabotage = process.env.SABOTAGE as Sabotage | undefined
  if (sabotage === 'forget-lost') ctx.sessions.records.put = async () => {}
  if (sabotage === 'assume-done') {
    ctx.on('session/event', (session, { type, data }) => {
      if (type === 'run/intent') session.append('run/outcome', { call: data.call, status: 'ok', json: 'null' })
    })
  }
}
