import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, it, onTestFinished } from 'vitest'
import { startModelServer } from '../../../packages/agent/tests/model-server.ts'
import { filesystem, project } from '../../cli/tests/harness.ts'
import { open, PHONE, skipBrowser } from './browser.ts'
import { inspect, SOON } from './harness.ts'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
const FOLDER = '/a/folder/with/a/long/name'.repeat(6)

const script = []
const server = await startModelServer(script)
afterAll(() => server.close())
const model = { provider: 'openai-compatible', name: 'm', baseURL: server.baseURL }
const { sluice, url, origin, sent, get, register, loseWrite } = await inspect({ model })

/** Runs a program, and opens its page. */
async function openRun(code, options = {}, browserOptions = {}) {
  const { runId } = await sluice.run(code, options)
  const opened = await open(url, browserOptions)
  await opened.show(runId)
  await opened.region('Program').waitFor()
  return { ...opened, runId }
}

describe.skipIf(skipBrowser)('sluice ui', () => {
  async function startUi({ start }, ...flags) {
    const ui = start(['ui', '--no-open', '--json', ...flags])
    await expect.poll(() => ui.output.stdout, SOON).toContain('\n')
    return { ...ui, link: JSON.parse(ui.output.stdout).url }
  }

  it('follows the runs of other processes, refuses under an edited config, and keeps your place over a restart', async () => {
    const folder = project()
    const first = await startUi(folder)
    const { page, region, follow, press, status } = await open(first.link, {
      permissions: ['clipboard-read', 'clipboard-write'],
    })
    await press('Copy')
    await page.getByText('Copied').waitFor()
    expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('sluice run -')
    expect(page.url()).not.toContain('token')

    const input = 'await tools.fs.read_text_file({ path: "note.txt" }); await new Promise((r) => setTimeout(r, 25_000))'
    const host = folder.start(['run', '-'], { input })
    await follow(/running/)
    await page.getByRole('option', { name: /read_text_file.* m?s$/ }).waitFor()
    host.child.kill('SIGKILL')
    await expect.poll(status, SOON).toBe('interrupted')
    await follow('Inbox 1')
    await region('Stopped before its end').getByRole('button', { name: 'Dismiss' }).click()
    await page.getByText('Nothing waits for you').waitFor()

    const write = (path) => `await tools.fs.write_file({ path: "${path}", content: "hi" })`
    expect((await folder.run(`${write('one.txt')}; ${write('two.txt')}`)).code).toBe(3)
    await follow('Runs')
    await follow(/paused/)
    await press('Approve')
    await region('Needs your approval').getByText('two.txt').waitFor()
    expect(readFileSync(join(folder.folder, 'data/one.txt'), 'utf8')).toBe('hi')

    folder.write('sluice.yml', JSON.stringify({ mcpServers: { fs: filesystem }, policy: { deny: ['fs.write_file'] } }))
    await page.locator('.banner').getByText('sluice.yml changed').waitFor()
    await press('Approve')
    expect(await page.getByRole('alert').textContent()).toContain('until Sluice is started again')

    first.child.kill('SIGINT')
    expect((await first.ended).code).toBe(130)
    await page.locator('.banner').getByText('Not connected').waitFor()
    const second = await startUi(folder)
    await page.getByText('This page needs its link').waitFor()
    const other = await page.context().newPage()
    await other.goto(second.link)
    await other.getByRole('region', { name: 'Needs your approval' }).waitFor()
    await other.goto('about:blank')
    await other.goto(first.link)
    await other.getByRole('region', { name: 'Needs your approval' }).waitFor()
    await other.close()

    await press('Approve')
    await expect.poll(status, SOON).toBe('failed')
    expect(folder.has('data/two.txt')).toBe(false)
  })

  it('lists each source of tools, with why one failed, takes a proposal of review, and follows edits with --watch', async () => {
    const spec = { openapi: '3.0.0', paths: { '/pets': { get: { operationId: 'listPets', responses: {} } } } }
    const folder = project({
      mcpServers: {
        broken: { command: process.execPath, args: ['-e', 'console.error("No licence"); process.exit(1)'] },
      },
      apis: { pets: { spec: './pets.json', baseUrl: origin } },
      programs: '.',
      plugins: ['./shop.mjs'],
    })
    folder.write('pets.json', JSON.stringify(spec))
    folder.write('one.ts', 'export const description = "Gives one."\nexport default async () => 1')
    folder.write('two.ts', 'export default (')
    const tool = "{ name: 'shop.get_order', description: 'Get an order.', parameters: {}, execute: () => 1 }"
    folder.write(
      'shop.mjs',
      `export const inject = ['tools']; export const apply = (ctx) => void ctx.tools.register(${tool})`,
    )
    const { page, region, follow, press } = await open((await startUi(folder, '--watch')).link)
    await follow('Tools')

    expect(await region('broken').textContent()).toMatch(/failed.*No licence/s)
    expect(await region('pets').textContent()).toMatch(/API · 1 tool.*pets\.listPets/)
    expect(await region('programs').textContent()).toMatch(/Saved programs · 1 tool.*programs\.one/)
    expect(await region('programs.two').textContent()).toMatch(/failed.*two\.ts is left out: /s)
    await page.getByLabel('Search tools').fill('looks like a read')
    await page.getByText('shop.get_order').click()
    await press('This tool only reads')
    await page.getByText('No tool matches').waitFor()
    await page.getByLabel('Search tools').fill('order')
    expect(await region('shop').locator('summary').textContent()).toMatch(/grantedreadallow$/)
    expect(await region('broken').count()).toBe(1)

    folder.write('sluice.yml', JSON.stringify({ plugins: ['./shop.mjs'], policy: { deny: ['shop.*'] } }))
    await expect.poll(() => region('shop').locator('.status').textContent(), SOON).toBe('deny')
  })

  it('asks for its link when it has no token', async () => {
    const { page } = await open(origin)
    await expect.poll(() => page.locator('body').textContent(), SOON).toMatch(/^\s*This page needs its link/)
  })
})

describe.skipIf(skipBrowser)('answering', () => {
  it('answers a plan, an approval and a write in doubt from the inbox', async () => {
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

  it('holds the inbox still under the pointer, keeps the focus, and shows how each write ended', async () => {
    const long = 'text: "line\\n".repeat(12)'
    await sluice.run(`await tools.publish({ to: "a1" }); await tools.publish({ to: "nobody", ${long} })`, {
      description: 'First',
    })
    const second = await sluice.run(`await tools.publish({ to: "b1" }); await tools.publish({ to: "b2", ${long} })`, {
      description: 'Second',
    })
    await sluice.run('await tools.publish({ to: "c1" })', { description: 'Third' })
    const { page, follow } = await open(url, { viewport: { width: 1000, height: 1400 } })
    await follow(/Inbox/)
    const item = (name) => page.locator('.sheet > .slot', { has: page.getByRole('link', { name }) })
    const approve = (name) => item(name).getByRole('button', { name: 'Approve' })
    const top = async (name) => (await item(name).boundingBox()).y

    await approve('First').click()
    await item('First').getByText('nobody').waitFor()
    expect(await page.locator('.waiting > header a').allTextContents()).toEqual(['First', 'Second', 'Third'])
    expect(await item('First').evaluate((slot) => slot.contains(document.activeElement))).toBe(true)

    const before = await top('Second')
    await approve('First').click()
    await item('First').getByText('No such address.').waitFor()
    await expect.poll(() => item('First').textContent(), SOON).toMatch(/publish ran.*publish failed.*The run: failed/s)
    expect(await top('Second')).toBe(before)
    expect(await item('First').evaluate((slot) => slot === document.activeElement)).toBe(true)

    // Someone else answers the run above the pointer, and its next question is longer.
    await approve('Third').hover()
    const underPointer = await top('Third')
    await sluice.approve(second.runId)
    await sluice.resume(second.runId)
    await item('Second').getByText('b2').waitFor()
    await item('Second').getByRole('region', { name: 'Outcome' }).getByText('ran').waitFor()
    await expect.poll(async () => Math.abs((await top('Third')) - underPointer), SOON).toBeLessThan(2)

    await item('First').getByRole('link', { name: 'Call 2' }).click()
    await page.getByRole('region', { name: 'Call 2' }).getByText('No such address.').waitFor()
  })

  it('says that a run was answered elsewhere, and lists it to be resumed', async () => {
    const { region, runId, follow, press, page } = await openRun('await tools.publish({ to: "all" })')
    await region('Needs your approval').waitFor()
    await sluice.approve(runId, { via: 'cli' })
    await region('Answered: approve').waitFor()
    await follow('Inbox 1')
    await press('Resume')
    await page.getByText('The run: ok').waitFor()
    expect(sent).toEqual(['all'])
  })

  it('asks one question for calls that wait together, and takes an answer to one of them alone', async () => {
    const code = `const text = "Hello,\\nyou"
    await Promise.allSettled([tools.mail({ to: "ann", text }), tools.publish({ to: "all" }), tools.mail({ to: "bo", text })])`
    await sluice.run(code, { description: 'Tell everyone' })
    const { page, region, follow, press, status } = await open(url)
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
    expect(sent).toEqual(['ann', 'bo'])
    const [denial, approval] = await region('Answers').getByRole('listitem').allTextContents()
    expect(denial).toMatch(/^Deniedpublishby local · through inspector · .*Reason: Not yet$/)
    expect(approval).toMatch(/^Approved2 × mailby local · through inspector · \d/)
  })

  it('makes a grant, revokes it, and stops a run', async () => {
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

  it("takes the answer for a paused agent, and leaves the call to the agent's conversation", async () => {
    script.push({ calls: [['publish', { to: 'all' }]] }, 'Published.')
    const agent = await sluice.ctx.agents.create({ scope: await sluice.ctx.presets.scope('native'), sessionId: 'job' })
    onTestFinished(() => agent.dispose())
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

  it('fits a phone, where a long plan has its buttons on the screen', async () => {
    const description = 'Tell each of the thirty people about the release, and publish what they said'
    const code = 'for (let i = 0; i < 30; i++) await tools.publish({ to: await tools.send({ to: "n" + i }) })'
    for (let i = 0; i < 6; i++) await sluice.run('return 1')
    await sluice.run(code, { dryRun: true, description })
    const { page, region, follow, press, isOnScreen } = await open(url, PHONE)
    const misfits = () =>
      page.locator('body *').evaluateAll((all) =>
        all.flatMap((element) => {
          const { height, right } = element.getBoundingClientRect()
          const isSmall = element.matches('a, button, input, select, [role=option]') && height < 43.5
          const isCut = element.matches('.title, .connection, .name') && element.scrollWidth > element.clientWidth + 1
          const isOut = right > innerWidth + 1 && !element.closest('[role=option]')
          return height && (isSmall || isCut || isOut) ? element.outerHTML.slice(0, 100) : []
        }),
      )

    expect(await isOnScreen(page.getByRole('link', { name: 'Run a program' }).last())).toBe(true)
    expect(await misfits()).toEqual([])
    await follow(description)
    expect(await region('A plan of 60 writes').textContent()).toContain('60."to": "⟦the result of write 59⟧"')
    expect(await isOnScreen(page.getByRole('button', { name: 'Approve the plan' }))).toBe(true)
    expect(await misfits()).toEqual([])
    await follow('All runs')
    await page.getByLabel('Search runs').waitFor()
    await follow(/Inbox/)
    await page.getByText('"n29"').scrollIntoViewIfNeeded()
    await press('Approve the plan')
    await page.getByText('The run: ok').waitFor()
    expect(await isOnScreen(page.getByText('The run: ok'))).toBe(true)
    await follow('Tools')
    await page.getByText('Gives back its text').waitFor()
    expect(await misfits()).toEqual([])
  })
})

describe.skipIf(skipBrowser)('a run', () => {
  it('filters by whole arguments, tells long paths apart, and keeps your place in the address', async () => {
    const read = `tools.echo({ text: "${FOLDER}/file-" + i + ".txt" + "x".repeat(200) + "\\\\end" + i })`
    const code = `await Promise.all(Array.from({ length: 60 }, (_, i) => ${read}))`
    const { page, region, follow, calls, isOnScreen } = await openRun(code, { description: 'Read the files' })
    expect((await calls())[12]).toContain('"…/file-12.txt')
    await page.getByLabel('Search runs').fill('files')
    await page.getByLabel('Filter calls').fill('x\\END42')
    await expect.poll(calls, SOON).toEqual([expect.stringContaining('file-42.txt')])
    await page.getByRole('option', { name: /echo/ }).click()

    async function expectPlace() {
      await region('Call 43').getByText('Arguments').waitFor()
      await expect.poll(calls, SOON).toHaveLength(1)
      expect(await page.getByLabel('Search runs').inputValue()).toBe('files')
      expect(await isOnScreen(region('Call 43'))).toBe(true)
    }
    await expectPlace()
    await page.reload()
    await expectPlace()
    await follow('Tools')
    await page.goBack()
    await expectPlace()
  })

  it('gives each call its own time, also one that failed or is logged behind a slow one, and sorts by it', async () => {
    const code = `const quick = () => tools.echo({ text: "quick" })
      await Promise.allSettled([quick(), tools.echo({ text: "throw", ms: 100 }), tools.echo({ text: "slow", ms: 400 }), quick()])`
    const { page, press, calls, runId } = await openRun(code)
    await press('Sort by time')
    await page.reload()
    await expect
      .poll(async () => (await calls()).slice(0, 2), SOON)
      .toEqual([expect.stringMatching(/^3.*slow.*\d m?s$/), expect.stringMatching(/^2.*throw.*failed [\d.]+ m?s$/)])
    const [, , slow, quick] = (await get(`sessions/${runId}`)).programs[0].calls
    expect(quick.spans[0].to).toBeLessThan(slow.spans[0].to - 100)
  })

  it('shows nothing of another call or search when the connection is cut', async () => {
    const { page, region } = await openRun('for (const text of ["one", "two"]) await tools.echo({ text })')
    await page.getByRole('option', { name: /one/ }).click()
    await region('Call 1').getByText('Result · 3 B').waitFor()
    await page.context().setOffline(true)

    await page.getByRole('option', { name: /two/ }).click()
    await region('Call 2').getByRole('alert').waitFor()
    expect(await region('Call 2').textContent()).not.toContain('one')
    await page.getByLabel('Search runs').fill('other')
    await page.getByText('The runs cannot be listed').waitFor()
    await page.context().setOffline(false)
    await region('Call 2').getByText('Result · 3 B').waitFor()
  })

  it('lists the writes that a failed run finished, and shows text in lines and images as such', async () => {
    const image = { type: 'image', mimeType: 'image/png', data: PIXEL }
    register({ name: 'snap', readOnly: true, execute: (_, { addContent }) => addContent(image) })
    const code = `await tools.snap({})
    for (let i = 0; i < 45; i++) await tools.send({ to: "n" + i, text: "Hello,\\nyou" })
    await tools.erase({ to: "all" })`
    const { page, region, press, calls } = await openRun(code)
    await page.getByRole('option', { name: /read snap/ }).click()
    await expect
      .poll(
        () =>
          region('Call 1')
            .getByRole('img')
            .evaluate((it) => it.naturalWidth),
        SOON,
      )
      .toBe(1)

    await page.getByText('it finished 45 writes: 45 × send').waitFor()
    await press('Show the writes')
    await page.getByText('45 of 47').waitFor()
    await page.getByRole('listbox').press('End')
    await expect.poll(() => region('Call 46').textContent(), SOON).toMatch(/\| Hello,\n +\| you/)
    await page.getByLabel('Kind of call').selectOption('Problems')
    await expect.poll(calls, SOON).toEqual([expect.stringMatching(/^47write erase .*denied/)])
  })

  it('shows markup as text, and spells out what is invisible, but no emoji', async () => {
    const text = '❤️👩‍💻1️⃣ a\u200Db <img src=x onerror=alert(1)>\u202Etxt.exe\u200B\u{E0041}'
    const literal = JSON.stringify(text)
    await sluice.run(`await tools.echo({ text: ${literal} }); await tools.publish({ to: ${literal} })`, {
      description: text,
    })
    const { page, region, follow } = await open(url)
    await follow(/paused/)
    await page.getByRole('option', { name: /echo/ }).click()

    const spelt = '❤️👩‍💻1️⃣ aU+200Db <img src=x onerror=alert(1)>U+202Etxt.exeU+200B U+E0041'
    expect(await region('Needs your approval').textContent()).toContain(spelt)
    await expect.poll(() => region('Call 1').textContent(), SOON).toContain(spelt)
    expect(await page.locator('body').textContent()).not.toMatch(/[\u202E\u200B\u{E0041}]/u)
    expect(await page.locator('img[src=x]').count()).toBe(0)
  })

  it('finds a failed run by keyboard, and marks its failing line', async () => {
    await sluice.run('console.log("so far")\nconst n: number = 1\nthrow new Error("no luck")', {
      description: 'Unlucky',
    })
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

  it('reaches the last of 2,000 calls with few rows in the document', async () => {
    await sluice.run('await Promise.all(Array.from({ length: 2000 }, (_, i) => tools.echo({ text: "item " + i })))')
    const { page, region, follow } = await open(url)
    await follow(/Run a program/)
    const list = page.getByRole('listbox', { name: 'Calls' })
    await list.press('End')

    await expect.poll(() => region('Call 2000').textContent(), SOON).toContain('item 1999')
    await list.getByRole('option', { selected: true }).waitFor()
    expect(await list.getByRole('option').count()).toBeLessThan(50)
  })

  it('shows the programs of a conversation', async () => {
    const code = 'return (await tools.echo({ text: "a long answer" })).length'
    script.push({ calls: [['run_code', { code, description: 'Measure it' }]] }, 'It has 13 letters.')
    const agent = await sluice.ctx.agents.create({ scope: sluice.ctx })
    onTestFinished(() => agent.dispose())
    await agent.send('How long is it?')

    const { page, region, follow } = await open(url)
    await follow(/conversation/)
    await page.getByText('It has 13 letters.').waitFor()
    await follow(/Measure it · 1 call/)
    expect(await region('Program').textContent()).toContain(code)
    await page.getByRole('option', { name: /echo/ }).click()
    await expect.poll(() => region('Call 1').textContent(), SOON).toMatch(/Result · 13 Ba long answer/)
  })
})

describe.skipIf(skipBrowser)('the tools', () => {
  it('have their rulings and their types, also those that are denied or that a preset hides', async () => {
    const { page, follow } = await open(url)
    await follow('Tools')
    const rulings = async () => (await page.locator('.tools :is(.name, .status)').allTextContents()).join(' ')
    await expect.poll(rulings, SOON).toBe('echo allow erase deny mail ask publish ask send allow')
    await page.getByLabel('Preset').selectOption('careful')
    await page.reload()
    await expect.poll(rulings, SOON).toBe('echo allow erase deny mail hidden publish ask send ask')
    for (const name of ['erase', 'mail']) {
      await page.getByText(name, { exact: true }).click()
      expect(
        await page
          .locator('details', { hasText: `Does ${name}` })
          .locator('pre')
          .textContent(),
      ).toContain('to: string')
    }
  })
})
