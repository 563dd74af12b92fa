// How the page copes with 10,000 calls. Build first, then: node apps/inspector/bench.ts PATH_OF_CHROMIUM
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { chromium } from 'playwright-core'
import { createSluice, defineTool } from 'sluice'
import { startInspector } from './dist/index.js'

const FRAMES = 300
const callAll = (name: string): string =>
  `await Promise.all(Array.from({ length: 10000 }, (_, n) => tools.${name}({ n })))`

const home = (process.env.SLUICE_HOME = mkdtempSync(join(tmpdir(), 'sluice-inspector-')))
process.on('exit', () => rmSync(home, { recursive: true, force: true }))
const tools = ['read', 'write'].map((name) =>
  defineTool({
    name,
    description: name,
    parameters: { type: 'object' },
    readOnly: name === 'read',
    execute: (it) => it,
  }),
)
await using sluice = await createSluice({ store: 'sqlite', tools })
await using inspector = await startInspector(sluice)
await using browser = await chromium.launch({ executablePath: process.argv[2], args: ['--disable-gpu'] })
const page = await browser.newPage()
const devtools = await page.context().newCDPSession(page)
await page.goto(inspector.url)
await devtools.send('Performance.enable', { timeDomain: 'threadTicks' })

async function mainThreadMs(): Promise<number> {
  const { metrics } = await devtools.send('Performance.getMetrics')
  return 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN)
}

async function measure(what: string, times: number, work: () => Promise<unknown>): Promise<void> {
  const [busy, startedAt] = [await mainThreadMs(), performance.now()]
  await work()
  const elapsed = performance.now() - startedAt
  const each = (ms: number): string => `${(ms / times).toFixed(1)} ms`
  console.log(`${what}: ${each(elapsed)}, with ${each((await mainThreadMs()) - busy)} of work in the page`)
}

const { runId } = await sluice.run(callAll('read'))
const list = page.getByRole('listbox')
await measure('Open the run', 1, async () => {
  await page.goto(new URL(`#/runs/${runId}`, inspector.url).href)
  await list.waitFor()
})
await measure('One frame of scrolling from top to bottom', FRAMES, () =>
  list.evaluate(async (element, frames) => {
    for (let frame = 1; frame <= frames; frame++) {
      element.scrollTop = (element.scrollHeight * frame) / frames
      await new Promise(requestAnimationFrame)
    }
  }, FRAMES),
)
await measure('Filter the calls', 1, async () => {
  await page.getByLabel('Filter calls').fill(':9999')
  await page.locator('[aria-setsize="1"]').waitFor()
})

const plan = await sluice.run(callAll('write'), { dryRun: true })
await measure('Open a plan of as many writes', 1, async () => {
  await page.goto(new URL(`#/runs/${plan.runId}`, inspector.url).href)
  await page.locator('.request footer').waitFor()
})
