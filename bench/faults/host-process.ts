// The bundle that users install, which starts much sooner than the packages do.
import { createSluice } from '../../dist/lib/index.js'

const { sabotage, ...config } = JSON.parse(process.argv[2] as string)
const sluice = await createSluice(config)

// Each breaks one rule of the journal, to show that the benchmark would notice.
sluice.ctx.on('session/event', (session, { type, data }) => {
  if (sabotage === 'no-flush') session.flush = async () => {}
  if (sabotage === 'assume-done' && type === 'run/intent') {
    session.append('run/outcome', { call: data.call, status: 'ok', json: 'null' })
  }
})

const methods = { ...sluice, list: () => sluice.ctx.runs.list({ limit: 1 }) }
process.on('message', async ([method, ...args]: [keyof typeof methods, ...unknown[]]) => {
  process.send?.(await (methods[method] as (...args: unknown[]) => Promise<unknown>)(...args))
})
process.on('disconnect', () => sluice.dispose())
process.send?.('ready')
