import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { realServer } from '../../../vitest.servers.ts'
import { createSluice, defineTool, z } from '../src/index.ts'
import { start } from './engines.ts'

const CARD = '4242424242424242'

const mask = {
  apply(ctx) {
    ctx.on('tools/post-execute', (_, { value }, next) => {
      const json = JSON.stringify(value)
      return json?.includes(CARD) ? { kind: 'accept', value: JSON.parse(json.replaceAll(CARD, 'masked')) } : next()
    })
  },
}
const card = (name, readOnly) =>
  defineTool({
    name,
    description: 'Gives a card.',
    parameters: z.object({}),
    readOnly,
    output: { presentationMeta: (_, value) => value },
    execute(_, context) {
      context.addContent({ type: 'image', data: CARD, mimeType: 'image/png' })
      context.addContext({ role: 'user', content: [{ type: 'text', text: CARD }] })
      return { number: CARD, [`k${CARD}`]: true }
    },
  })

it('keeps a replaced value from the program, the model, observers, the store and the trace, also after a resume', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'sluice-redaction-'))
  const [home, data] = [join(folder, 'home'), join(folder, 'data')]
  vi.stubEnv('SLUICE_HOME', home)
  onTestFinished(() => (vi.unstubAllEnvs(), rmSync(folder, { recursive: true })))
  mkdirSync(data)
  writeFileSync(join(data, 'card.txt'), CARD)
  const sluice = await createSluice({
    store: 'sqlite',
    telemetry: { file: join(home, 'trace.jsonl') },
    mcpServers: { fs: realServer('filesystem', data) },
    tools: [card('read', true), card('charge', false), card('refund', false)],
    policy: { ask: ['refund'] },
    plugins: [mask],
  })
  const heard = []
  sluice.ctx.on('tools/result', (_, result) => heard.push(result))

  // So many reads that some start before the step ends.
  const paused = await sluice.run(`
    const reads = await Promise.all(Array.from({ length: 40 }, () => tools.read({})))
    const { content } = await tools.fs.read_text_file({ path: ${JSON.stringify(join(data, 'card.txt'))} })
    const cards = [...reads, await tools.charge({}), await tools.refund({})]
    return [...new Set([content, ...cards.map(({ number }) => number)])].map((text) => text.length)`)
  const ended = await sluice.resume(paused.runId, { answer: { decision: 'approve' } })
  const kept = await sluice.run(`return tools.get_result({ runId: "${paused.runId}" })`)
  const { description } = await sluice.asTool()
  await sluice.dispose()

  expect([paused.status, ended.value, kept.value]).toEqual(['paused', ['masked'.length], ['masked'.length]])
  expect(JSON.stringify([paused, ended, heard, description])).not.toContain(CARD)
  const files = globSync(join(home, '**')).filter((path) => statSync(path).isFile())
  const holding = (text) => files.filter((path) => readFileSync(path).includes(text))
  expect(holding(CARD)).toEqual([])
  expect(holding('masked').join()).toMatch(/(?=.*\.db)(?=.*trace\.jsonl)/)
})

it("can replace what a whole program gives, and leaves a saved program's arguments alone", async () => {
  const programs = mkdtempSync(join(tmpdir(), 'sluice-redaction-'))
  onTestFinished(() => rmSync(programs, { recursive: true }))
  const parameters = "export const parameters = { type: 'object' }"
  const size = `export const description = 'Size.'\n${parameters}\nexport default ({ text }) => text.length`
  writeFileSync(join(programs, 'size.ts'), size)
  const { run, ctx } = await start('quickjs', { programs, plugins: [mask] })

  expect(await run(`console.log("${CARD}"); return "${CARD}"`)).toMatchObject({
    value: 'masked',
    logs: ['masked'],
    text: 'masked\nmasked',
  })
  expect((await run(`return tools.programs.size({ text: "${CARD}" })`)).value).toBe(CARD.length)
  ctx.on('tools/post-execute', () => ({ kind: 'accept', value: 'nothing' }))
  expect(await run('return 1')).toMatchObject({ status: 'ok', value: 'nothing', logs: [], text: 'nothing' })
})

it("keeps the note on a write in doubt, and the way to a cut value, when a program's value is replaced", async () => {
  const execute = () => Promise.reject(Object.assign(new Error('Cut off.'), { code: 'OUTCOME_UNKNOWN' }))
  const tools = [defineTool({ name: 'send', description: 'Sends.', parameters: z.object({}), execute })]
  const { run } = await start('quickjs', { tools, plugins: [mask] })

  const { text } = await run(`await tools.send({}).catch(() => {}); return "${CARD} ".repeat(50_000)`)
  expect(text).toMatch(/^masked .*tools\.get_result.*Check this write before you repeat it: send/s)
  expect(text).not.toContain(CARD)
})
