import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { mount, realServer, tempFolder } from './harness.ts'

test('the filesystem server reads, writes and refuses', async () => {
  const folder = tempFolder()
  writeFileSync(join(folder, 'a.txt'), '42')
  const { ctx, value, failure, warnings, state } = await mount({
    fs: { ...realServer('filesystem', '.'), cwd: folder },
  })

  expect(ctx.mcp.servers()).toEqual([{ name: 'fs', status: 'starting', toolCount: 0 }])
  expect(await value('fs.read_text_file', { path: 'a.txt' })).toEqual({ content: '42' })
  await value('fs.write_file', { path: 'b.txt', content: 'héllo 🌊' })
  expect(readFileSync(join(folder, 'b.txt'), 'utf8')).toBe('héllo 🌊')
  expect(await failure('fs.read_text_file', { path: 'none.txt' })).toEqual({
    code: 'TOOL_ERROR',
    message: expect.stringContaining('ENOENT'),
  })
  expect(ctx.tools.get('fs.read_text_file')).toMatchObject({ readOnly: true })
  expect(ctx.tools.get('fs.write_file')).toMatchObject({ readOnly: false, idempotent: true })
  expect(await state()).toEqual({ name: 'fs', status: 'ready', toolCount: ctx.tools.definitions().length })
  expect(warnings).toEqual([])
})

test('the memory server gives plain values, and its hints can be distrusted', async () => {
  const env = { MEMORY_FILE_PATH: join(tempFolder(), 'memory.jsonl') }
  const { ctx, value } = await mount({ memory: { ...realServer('memory'), env, trustAnnotations: false } })
  const entities = [{ name: 'Ada', entityType: 'person', observations: ['counts'] }]

  expect(await value('memory.create_entities', { entities })).toEqual({ entities })
  expect(await value('memory.read_graph')).toEqual({ entities, relations: [] })
  expect(await value('memory.delete_entities', { entityNames: ['Ada'] })).not.toHaveProperty('_content')
  expect(ctx.tools.get('memory.read_graph')).toMatchObject({ readOnly: false, idempotent: false })
})

test('the everything server delivers text, images, resources and progress', async () => {
  const { ctx, call, value, warnings } = await mount({ all: realServer('everything') })

  expect(await value('all.echo', { message: 'hi' })).toBe('Echo: hi')
  expect(Object.keys(await value('all.get-structured-content', { location: 'Chicago' }))).toEqual([
    'temperature',
    'conditions',
    'humidity',
  ])
  const image = await call('all.get-tiny-image')
  expect(image.value._content).toEqual([{ type: 'image', mimeType: 'image/png', bytes: expect.any(Number) }])
  expect(image.content.at(-1)).toMatchObject({ type: 'image', data: expect.stringMatching(/^iVBOR/) })
  expect((await value('all.get-resource-reference'))._content).toMatchObject([
    { resource: { text: expect.any(String) } },
  ])

  const updates = []
  const context = { signal: new AbortController().signal, reportProgress: (update) => updates.push(update) }
  await ctx.tools.get('all.trigger-long-running-operation').execute({ duration: 0.1, steps: 2 }, context)
  expect(updates).toEqual([
    { progress: 1, total: 2 },
    { progress: 2, total: 2 },
  ])
  expect(warnings).toEqual([])
})
