import { expect, it } from 'vitest'
import { project } from './harness.ts'

const DOUBLE = `export const parameters = { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] }
export default ({ n }) => n * 2`

it('run --args gives the default export its arguments, once they fit its parameters', async () => {
  const { run } = project('{}')
  expect(await run(DOUBLE, '--args', '{"n": 21}')).toMatchObject({ code: 0, stdout: '42\n' })
  expect(await run(DOUBLE, '--args', '{"n": "x"}')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/n: must be number/),
  })
  expect(await run(DOUBLE, '--args', '{n')).toMatchObject({ code: 2, stderr: expect.stringMatching(/--args.*JSON/) })
})

it('check lists the mistakes of a program, and runs nothing', async () => {
  const { write, sluice, has } = project({}, { binary: true })
  const writing = 'await tools.fs.write_file({ path: "new.txt", content: "x" })\n'
  write('right.ts', writing)
  write('wrong.ts', `${writing}return tools.fs.read_text_file({ path: 1 })`)
  expect(await sluice('check', 'right.ts', '--json')).toMatchObject({ code: 0, stdout: '{"findings":[]}\n' })
  expect(await sluice('check', 'wrong.ts')).toMatchObject({
    code: 1,
    stdout: 'wrong.ts:2:40: Invalid arguments for fs.read_text_file: path must be a string, not a number.\n',
  })
  expect(has('data/new.txt')).toBe(false)
})
