// One user who keeps COUNT requests open at each URL, and sends the next as soon as one is answered or refused.
// It is a process of its own, so that it does not hold up the clients that are timed: flood.ts CODE COUNT URL...
import { connect } from './client.ts'

const [code = '', count, ...urls] = process.argv.slice(2)
process.on('disconnect', () => process.exit())
const runs = await Promise.all(urls.map((url) => connect(url, 'flooder', 'modern')))
process.send?.('flooding')
await Promise.all(
  runs.flatMap((run) =>
    Array.from({ length: Number(count) }, async () => {
      for (;;) await run(code, 'Flood').catch(() => {})
    }),
  ),
)
