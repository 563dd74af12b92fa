import { once } from 'node:events'
import { existsSync, linkSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { SANDBOX_MODES } from '@sluice/core/internal'
import { describe, expect, test } from 'vitest'
import { isPlaceholder } from '../src/internal.ts'
import { needsBubblewrap, setup } from './harness.ts'

needsBubblewrap()

test.each(SANDBOX_MODES)("%s keeps Sluice's state closed, even inside the workspace", async (mode) => {
  const { succeeding } = await setup({ state: 'ws/var/state' })
  const attempts = ['cat var/state/log', 'ls var/state', 'touch var/state/x', 'chmod 700 var/state', 'mv var moved']
  expect(await succeeding(mode, attempts)).toEqual([])
})

describe.each(['workspace-write', 'danger-full-access'])('in %s', (mode) => {
  test('state that does not exist yet is covered too', async () => {
    const { succeeding, at } = await setup({ state: 'ws/var/state' })
    rmSync(at('ws/var'), { recursive: true })
    expect(await succeeding(mode, ['mkdir -p var/state && touch var/state/x', 'mv var moved'])).toEqual([])
  })

  test('a protected file or folder can be read, and not changed, replaced or moved', async () => {
    const files = { 'ws/conf/deep/sluice.yml': 'safe', 'ws/plugins/a.ts': 'safe' }
    const { succeeding, at } = await setup({ files, protect: ['ws/conf/deep/sluice.yml', 'ws/plugins'] })
    const file = 'conf/deep/sluice.yml'
    const allowed = [`cat ${file}`, 'touch conf/deep/other', 'mv conf/deep/other other']
    const refused = [`echo x > ${file}`, `rm ${file}`, `mv a.txt ${file}`, `ln ${file} alias`, `chmod 777 ${file}`]
    const moves = ['mv conf/deep conf/moved', 'mv conf moved', 'mv ../ws ../moved', 'mv plugins moved']
    expect(await succeeding(mode, [...allowed, ...refused, 'touch plugins/b.ts', ...moves])).toEqual(allowed)
    expect(readFileSync(at(`ws/${file}`), 'utf8')).toBe('safe')
  })

  test('a protected path that is missing cannot be made, and nothing is left behind', async () => {
    const { succeeding, at } = await setup({ protect: ['ws/my config.yml', 'ws/.tool/mcp.json'] })
    const attempts = ['rm -rf "my config.yml"; echo x > "my config.yml"', 'mkdir -p .tool; echo x > .tool/mcp.json']
    expect(await succeeding(mode, [...attempts, 'mv .tool moved'])).toEqual([])
    await expect.poll(() => readdirSync(at('ws'))).toEqual(['a.txt'])
  })

  test('a link on the way to a protected path cannot be redirected', async () => {
    const { succeeding, at } = await setup({ files: { 'ws/real/conf.yml': 'safe' }, protect: ['ws/sluice.yml'] })
    symlinkSync('real/conf.yml', at('ws/sluice.yml'))
    const allowed = ['echo x > a.txt', 'touch real/other']
    const refused = ['echo x > sluice.yml', 'ln -sf a.txt sluice.yml', 'rm sluice.yml', 'mv real moved']
    expect(await succeeding(mode, [...allowed, ...refused])).toEqual(allowed)
  })
})

test('a placeholder stays for as long as any sandbox needs it, even one released too early', async () => {
  const { start, run, at } = await setup({ protect: ['ws/sluice.yml'] })
  const { child, launch } = start('workspace-write', 'echo up; read line; echo x > sluice.yml || echo refused')
  await once(child.stdout, 'readable')
  await run('workspace-write', 'true')
  launch.release()
  expect(isPlaceholder(at('ws/sluice.yml'))).toBe(true)
  child.stdin.end('go\n')
  expect(await text(child.stdout)).toBe('up\nrefused\n')
  await run('workspace-write', 'true')
  await expect.poll(() => existsSync(at('ws/sluice.yml'))).toBe(false)
})

test('a second name for a protected file makes enforcement partial', async () => {
  const { run, at } = await setup({ protect: ['ws/a.txt'] })
  linkSync(at('ws/a.txt'), at('ws/alias'))
  expect((await run('workspace-write', 'true')).enforcement).toBe('partial')
  expect((await run('read-only', 'true')).enforcement).toBe('full')
})

test('changing the repository takes full access', async () => {
  const { succeeding } = await setup({ files: { 'ws/.git/config': '', 'ws/.git/hooks/sample': '' } })
  const attempts = ['cat .git/config', 'touch .git/hooks/pre-commit', 'echo x >> .git/config', 'mv .git moved']
  expect(await succeeding('workspace-write', attempts)).toEqual(attempts.slice(0, 1))
  expect(await succeeding('danger-full-access', attempts)).toEqual(attempts)
})

test("Sluice's own code is not writable", async () => {
  const { succeeding } = await setup()
  const attempts = [`test -r "${import.meta.filename}"`, `test -w "${import.meta.filename}"`]
  expect(await succeeding('danger-full-access', [...attempts, `test -w "${process.execPath}"`])).toEqual([attempts[0]])
})

test('a protection ends with the context that asked for it', async () => {
  const { ctx, succeeding, at } = await setup()
  const fiber = await ctx.inject(['sandboxPolicy'], (inner) => void inner.sandboxPolicy.protect(at('ws/a.txt')))
  expect(await succeeding('workspace-write', ['touch a.txt'])).toEqual([])
  await fiber.dispose()
  expect(await succeeding('workspace-write', ['touch a.txt'])).toEqual(['touch a.txt'])
})
