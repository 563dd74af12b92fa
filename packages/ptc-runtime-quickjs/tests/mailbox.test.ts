import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'

test('an unused mailbox takes up no memory, also where others were freed', () => {
  const script = `
    const { Mailbox } = await import('${new URL('../dist/mailbox.js', import.meta.url)}')
    const [sizes, kept] = [[process.memoryUsage.rss()], []]
    for (let round = 0; round < 4; round++) {
      kept.push(Array.from({ length: 20 }, () => new Mailbox()).at(-1))
      sizes.push(process.memoryUsage.rss())
      await gc({ type: 'major', execution: 'async' })
      await new Promise((resolve) => setTimeout(resolve, 20))
    }
    console.log((Math.max(...sizes) - sizes[0]) / 2 ** 20)`
  const grownMb = execFileSync(process.execPath, ['--expose-gc', '--input-type=module', '-e', script])
  expect(Number(grownMb)).toBeLessThan(40)
})
