import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'
import { afterAll, expect, onTestFinished } from 'vitest'

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true }

// The headless shell has no window of its own to draw, and takes half the time.
const executablePath = ['chromium-headless-shell', 'chromium']
  .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync)

/** For `describe.skipIf`. It says why it is true, and never is under CI, where a missing browser fails the tests. */
export const skipBrowser = !executablePath && !process.env.CI
if (skipBrowser) process.stderr.write('Skipping the tests of the page: there is no chromium on PATH.\n')

let launched
afterAll(async () => (await launched)?.close())

/** Opens `url` with no cookies or storage. The test fails on a script error, a breach of the content policy or a leak. */
export async function open(url, { alsoAt = [], ...options } = {}) {
  if (!executablePath) throw new Error('These tests need chromium on PATH.')
  launched ??= chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] })
  const context = await (await launched).newContext(options)
  // The page polls each second, and arms its buttons after 0.6 s.
  await context.addInitScript(() => {
    const later = setTimeout
    globalThis.setTimeout = (work, ms = 0) => later(work, ms / 4)
  })

  const { origin, hash } = new URL(url)
  const faults = []
  context.on('weberror', (error) => faults.push(error.error().message))
  context.on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()))
  context.on('request', (request) => {
    const target = `${request.url().split('#')[0]} ${request.headers().referer}`
    const isElsewhere = ![origin, ...alsoAt].some((each) => target.startsWith(each))
    if (isElsewhere || (hash.startsWith('#token=') && target.includes(hash.slice(-20)))) faults.push(target)
  })
  onTestFinished(async () => {
    await context.close()
    expect(faults).toEqual([])
  })

  const page = await context.newPage()
  await page.goto(url)
  return {
    page,
    region: (name) => page.getByRole('region', { name, exact: true }),
    follow: (name) => page.getByRole('link', { name }).click(),
    press: (name) => page.getByRole('button', { name, exact: true }).click(),
    status: () => page.locator('.heading .status').textContent(),
    show: (runId) => page.evaluate((hash) => void (location.hash = hash), `#/runs/${runId}`),
    calls: () => page.getByRole('listbox').getByRole('option').allTextContents(),
    async isOnScreen(locator) {
      const { x, y, width, height } = await locator.boundingBox()
      const screen = page.viewportSize()
      return x >= 0 && y >= 0 && x + width <= screen.width + 1 && y + height <= screen.height + 1
    },
  }
}
