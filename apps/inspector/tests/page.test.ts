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

it('asks one question for calls that wait together, and takes an answer to one of them alone', async () => {
  const { sluice, url, sent, addMail } = await inspect()
  addMail()
  const code = `const text = "Hello,\\nyou"
    await Promise.allSettled([tools.mail({ to: "ann", text }), tools.publish({ to: "all" }), tools.mail({ to: "bo", text })])`
  await sluice.run(code, { description: 'Tell everyone' })
  const { page, faults, region, follow, press, status } = await open(url)
  await follow(/Tell everyone/)
  const question = region('Needs your approval')
  const groups = await question
    .locator('.group')
    .first()
    .waitFor()
    .then(() => question.locator('.group').allTextContents())
  expect(groups[0]).toMatch(
    /^mail 2 calls\. Why it asks.*All"text":\n +\| Hello,\n +\| you1\."to": "ann".*3\."to": "bo"/s,
  )
  expect(groups[1]).toMatch(/^publish Why it asks.*2\."to": "all"/)
  // A rule asks for one of them, so no answer reaches further.
  const choices = () => question.locator('footer button').allTextContents()
  expect(await choices()).toEqual(['Approve these 3', 'Deny', 'Deny, and stop the run'])

  await page.getByLabel('Reason for a denial').fill('Not yet')
  await press('Deny only call 2')
  await expect.poll(choices, SOON).toContain('Allow this tool for this run')
  await press('Approve these 2')
  await expect.poll(status, SOON).toBe('ok')
  expect([sent, faults]).toEqual([['ann', 'bo'], []])
  const [denial, approval] = await region('Answers').getByRole('listitem').allTextContents()
  expect(denial).toMatch(/^Deniedpublishby local · through inspector · .*Reason: Not yet$/)
  expect(approval).toMatch(/^Approved2 × mailby local · through inspector · \d/)
})

it('makes a grant, revokes it, and stops a run', async () => {
  const { sluice, url, sent, addMail } = await inspect()
  addMail()
  const mail = (to) => sluice.run(`await tools.mail({ to: "${to}" }).catch(() => tools.send({ to: "else" }))`)
  const { page, follow, press } = await open(url)
  await mail('ann')
  await follow(/Inbox/)
  await press('Always allow this tool')
  await expect.poll(() => sent, SOON).toEqual(['ann'])
  expect((await mail('bo')).status).toBe('ok')

  await follow('Grants')
  await page.getByText('Always allowed · by local').waitFor()
  await press('Revoke mail')
  await page.getByText('No grants').waitFor()
  const { runId } = await mail('cy')
  await follow(/Inbox/)
  await press('Deny, and stop the run')
  await expect.poll(async () => (await sluice.ctx.runs.show(runId)).error?.kind, SOON).toBe('stopped')
  expect(sent).toEqual(['ann', 'bo'])
})

it("shows a long plan's placeholders, with its buttons on the screen", async () => {
  const { sluice, url } = await inspect()
  const code = 'for (let i = 0; i < 30; i++) await tools.publish({ to: await tools.send({ to: "n" + i }) })'
  await sluice.run(code, { dryRun: true })
  const { page, region, follow } = await open(url)
  await follow(/Inbox/)
  expect(await region('A plan of 60 writes').textContent()).toContain('60."to": "⟦the result of write 59⟧"')
  const { y, height } = await page.getByRole('button', { name: 'Approve the plan' }).boundingBox()
  expect(y + height).toBeLessThan(page.viewportSize().height)
})

it("takes the answer for a paused agent, and leaves the call to the agent's conversation", async () => {
  const server = await startModelServer([{ calls: [['publish', { to: 'all' }]] }, 'Published.'])
  onTestFinished(() => server.close())
  const model = { provider: 'openai-compatible', name: 'm', baseURL: server.baseURL }
  const { sluice, url, sent } = await inspect({ model })
  const agent = await sluice.ctx.agents.create({ scope: await sluice.ctx.presets.scope('native'), sessionId: 'job' })
  await agent.send('Publish it', { pauseForApproval: true })

  const { page, region, follow, press, status } = await open(url)
  await follow(/conversation/)
  await press('Approve')
  expect(await region('Answered: approve').textContent()).toContain('sluice agent --session job')
  expect([sent, await page.getByRole('alert').count()]).toEqual([[], 0])
  await agent.send('Go on')
  await expect.poll(status, SOON).toBe('completed')
  expect([sent, await page.getByText('A direct call').count()]).toEqual([['all'], 1])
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
