import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'
import { afterAll, beforeEach, expect, it, onTestFinished } from 'vitest'
import { startModelServer } from '../../../packages/agent/tests/model-server.ts'
import { project } from '../../cli/tests/harness.ts'
import { inspect } from './harness.ts'

const SOON = { timeout: 20_000 }
const executablePath = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find(existsSync)

let browser
beforeEach(async ({ skip }) => {
  skip(!executablePath && !process.env.CI, 'There is no chromium on PATH.')
  if (!executablePath) throw new Error('These tests need chromium on PATH.')
  browser ??= await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] })
})
afterAll(() => browser?.close())

/** `faults` gathers script errors, breaches of the content policy, and requests that go elsewhere or name the token. */
async function open(url) {
  const page = await browser.newPage()
  onTestFinished(() => page.close())
  const { origin, hash } = new URL(url)
  const faults = []
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()))
  page.on('request', (request) => {
    const target = `${request.url().split('#')[0]} ${request.headers().referer}`
    if (!target.startsWith(origin) || (hash && target.includes(hash.slice(-20)))) faults.push(target)
  })
  await page.goto(url)
  const region = (name) => page.getByRole('region', { name, exact: true })
  const follow = (name) => page.getByRole('link', { name }).click()
  const press = (name) => page.getByRole('button', { name, exact: true }).click()
  return { page, faults, region, follow, press, status: () => page.locator('.heading .status').textContent() }
}

it('approves a run that another process paused, and sees it finish', async () => {
  const { start, run, has } = project()
  const ui = start(['ui', '--no-open', '--json'])
  await expect.poll(() => ui.output.stdout, SOON).toContain('\n')
  const { page, faults, region, follow, press, status } = await open(JSON.parse(ui.output.stdout).url)
  await page.getByText('No runs yet').waitFor()
  expect(page.url()).not.toContain('token')

  const paused = await run('await tools.fs.write_file({ path: "out.txt", content: "hi" }); return "written"')
  expect(paused.code).toBe(3)
  await page.getByRole('link', { name: 'Inbox 1' }).waitFor()
  await follow(/paused/)
  expect(await region('Needs your approval').textContent()).toMatch(/fs\.write_file.*"path": "out\.txt"/s)
  expect(has('data/out.txt')).toBe(false)

  await press('Approve')
  await expect.poll(status, SOON).toBe('ok')
  expect(await region('Result').textContent()).toContain('"written"')
  expect([has('data/out.txt'), faults]).toEqual([true, []])

  ui.child.kill('SIGINT')
  expect((await ui.ended).code).toBe(130)
  await page.getByText('Not connected').waitFor()
})

it('follows a run as it works, and offers to resume it when its host dies', async () => {
  const { start } = project()
  const ui = start(['ui', '--no-open'])
  await expect.poll(() => ui.output.stdout, SOON).toContain('\n')
  const { page, region, follow, status } = await open(ui.output.stdout.trim())

  const input = 'await tools.fs.read_text_file({ path: "note.txt" }); await new Promise((r) => setTimeout(r, 25_000))'
  const host = start(['run', '-'], { input })
  await follow(/running/)
  await page.getByRole('option', { name: /read_text_file.* m?s$/ }).waitFor()
  host.child.kill('SIGKILL')
  await expect.poll(status, SOON).toBe('interrupted')
  expect(await region('Stopped before its end').getByRole('button').textContent()).toBe('Resume')
})

it('answers a plan, an approval and a write in doubt from the inbox', async () => {
  const { sluice, url, sent, loseWrite } = await inspect()
  const { page, region, follow, press } = await open(url)
  await follow('Inbox')
  const empty = page.getByText('Nothing waits for you')
  await empty.waitFor()

  await sluice.run('for (const to of ["ann", "bo"]) await tools.send({ to })', { dryRun: true })
  expect(await region('A plan of 2 writes').textContent()).toMatch(/ann.*bo/s)
  await press('Approve the plan')
  await expect.poll(() => sent, SOON).toEqual(['ann', 'bo'])

  const denied = await sluice.run('await tools.publish({ to: "all" })')
  await region('Needs your approval').waitFor()
  await press('Deny')
  await expect.poll(async () => (await sluice.ctx.runs.show(denied.runId)).calls[0]?.status, SOON).toBe('denied')

  const lost = await loseWrite()
  await region('Stopped with a write in doubt').getByRole('button', { name: 'Resume' }).click()
  await press('Send it again')
  await expect.poll(async () => (await sluice.ctx.runs.show(lost.runId)).value, SOON).toBe('reached void')
  await empty.waitFor()
  expect(sent).toEqual(['ann', 'bo', 'void', 'void'])
})

it('shows markup as text, and spells out what is invisible', async () => {
  const { sluice, url } = await inspect()
  const text = '<img src=x onerror=alert(1)>\u202Etxt.exe\u200B\u{E0041}'
  const literal = JSON.stringify(text)
  await sluice.run(`await tools.echo({ text: ${literal} }); await tools.publish({ to: ${literal} })`, {
    description: text,
  })
  const { page, faults, region, follow } = await open(url)
  await follow(/paused/)
  await page.getByRole('option', { name: /echo/ }).click()

  const spelt = '<img src=x onerror=alert(1)>U+202Etxt.exeU+200B U+E0041'
  expect(await region('Needs your approval').textContent()).toContain(spelt)
  await expect.poll(() => region('Call 1').textContent(), SOON).toContain(spelt)
  expect(await page.locator('body').textContent()).not.toMatch(/[\u202E\u200B\u{E0041}]/u)
  expect([await page.locator('img[src=x]').count(), faults]).toEqual([0, []])
})

it('finds a failed run by keyboard, and marks its failing line', async () => {
  const { sluice, url } = await inspect()
  await sluice.run('console.log("so far")\nconst n: number = 1\nthrow new Error("no luck")', { description: 'Unlucky' })
  await sluice.run('return 1', { description: 'Fine' })
  const { page, region } = await open(url)
  await page.getByRole('link', { name: 'Fine' }).waitFor()
  await page.keyboard.type('/luck')
  await page.getByRole('link', { name: 'Fine' }).waitFor({ state: 'detached' })
  await page.keyboard.press('ArrowDown')

  expect(await page.locator('.failing code').textContent()).toBe('throw new Error("no luck")')
  expect(await page.locator('.source [data-token=keyword]').allTextContents()).toEqual(['const', 'throw', 'new'])
  expect(await region('Logs').textContent()).toContain('so far')
})

it('reaches the last of 10,000 calls with few rows in the document', async () => {
  const { sluice, url } = await inspect()
  await sluice.run('await Promise.all(Array.from({ length: 10000 }, (_, i) => tools.echo({ text: "item " + i })))')
  const { page, region, follow } = await open(url)
  await follow(/Run a program/)
  const list = page.getByRole('listbox', { name: 'Calls' })
  await list.press('End')

  await expect.poll(() => region('Call 10000').textContent(), SOON).toContain('item 9999')
  await list.getByRole('option', { selected: true }).waitFor()
  expect(await list.getByRole('option').count()).toBeLessThan(50)
})

it('shows the programs of a conversation', async () => {
  const code = 'return (await tools.echo({ text: "a long answer" })).length'
  const server = await startModelServer([
    { calls: [['run_code', { code, description: 'Measure it' }]] },
    { text: 'It has 13 letters.' },
  ])
  onTestFinished(() => server.close())
  const { sluice, url } = await inspect({
    model: { provider: 'openai-compatible', name: 'm', baseURL: server.baseURL },
  })
  const agent = await sluice.ctx.agents.create({ scope: sluice.ctx })
  await agent.send('How long is it?')

  const { page, region, follow } = await open(url)
  await follow(/conversation/)
  await page.getByText('It has 13 letters.').waitFor()
  await follow(/Measure it · 1 call/)
  expect(await region('Program').textContent()).toContain(code)
  await page.getByRole('option', { name: /echo/ }).click()
  await expect.poll(() => region('Call 1').textContent(), SOON).toMatch(/Result · 13 Ba long answer/)
})

it('lists each tool with its ruling, for the deployment and for a preset', async () => {
  const { url } = await inspect({ presets: { careful: { policy: { ask: ['send'] } } } })
  const { page, follow } = await open(url)
  await follow('Tools')
  const rulings = () =>
    page
      .locator('.tools :is(.name, .status)')
      .allTextContents()
      .then((all) => all.join(' '))
  await expect.poll(rulings, SOON).toBe('echo allow erase deny publish ask send allow')
  await page.getByLabel('Preset').selectOption('careful')
  await expect.poll(rulings, SOON).toBe('echo allow erase deny publish ask send ask')
})

it('asks for its link when it has no token', async () => {
  const { origin } = await inspect()
  const { page } = await open(origin)
  await expect.poll(() => page.locator('body').textContent(), SOON).toMatch(/^\s*This page needs its link/)
})
