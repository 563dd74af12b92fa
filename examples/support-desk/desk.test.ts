// Runs the app's own commands, each as a process, against the shop and a scripted model.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { createServer, type Server } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { after, test } from 'node:test'
import { promisify } from 'node:util'
import { z } from 'sluice'
import { callTool } from 'sluice/testing'
import { trackParcel } from './desk.ts'
import { shop } from './shop.ts'

const PROGRAMS: Record<string, string> = {
  'Where is my kettle?': `
    const [order] = await tools.shop.listOrders({ customer: 'ada' })
    return { card: order.card, parcel: await tools.track_parcel({ order: order.id }) }`,
  "Show me Bob's orders": `return tools.shop.listOrders({ customer: 'bob' })`,
  'Refund my kettle': `return tools.shop.refund({ customer: 'ada', order: 'A-1', body: { amount: 40 } })`,
  'Refund my bicycle': `return tools.shop.refund({ customer: 'bob', order: 'B-1', body: { amount: 900 } })`,
}

/** It writes the program for a message that it knows. Otherwise it repeats the last two messages. */
const model = createServer(async (request, response) => {
  const Request = z.object({ messages: z.array(z.object({ content: z.string().nullable() })) })
  const texts = Request.parse(await json(request)).messages.map(({ content }) => content ?? '')
  const code = PROGRAMS[texts.at(-1) ?? '']
  const call = { name: 'run_code', arguments: JSON.stringify({ code, description: texts.at(-1) }) }
  const message = code
    ? { role: 'assistant', tool_calls: [{ id: `call-${texts.length}`, function: call }] }
    : { role: 'assistant', content: texts.slice(-2).join('\n') }
  response.writeHead(200, { 'content-type': 'application/json' })
  response.end(JSON.stringify({ choices: [{ message, finish_reason: code ? 'tool_calls' : 'stop' }] }))
})

async function urlOf(server: Server): Promise<string> {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return `http://127.0.0.1:${z.object({ port: z.number() }).parse(server.address()).port}`
}

const [SHOP_URL, MODEL_URL] = await Promise.all([urlOf(shop), urlOf(model)])
const cwd = mkdtempSync(join(tmpdir(), 'support-desk-'))
after(() => rmSync(cwd, { recursive: true }))

async function run(script: string, ...args: string[]): Promise<string> {
  const env = { ...process.env, SHOP_URL, MODEL_URL, MODEL: 'scripted', SLUICE_HOME: join(cwd, 'home') }
  const command = [join(import.meta.dirname, script), ...args]
  return (await promisify(execFile)(process.execPath, command, { cwd, env })).stdout
}

test('a tool can be tested alone', async () => {
  const { recipient } = await callTool(trackParcel, { order: 'A-1' }, { user: { id: 'ada' } })
  assert.equal(recipient, 'ada')
})

test('a customer sees progress, and no whole card number', async () => {
  const output = await run('chat.ts', 'ada', 'Where is my kettle?')
  assert.match(output, /track_parcel: running\n {2}1\/3 Left the warehouse/)
  assert.match(output, /"card":"\*{4}4242"/)
})

test("a customer cannot reach another's orders", async () => {
  assert.match(await run('chat.ts', 'ada', "Show me Bob's orders"), /only their own orders/)
})

test('a small refund is made at once', async () => {
  assert.match(await run('chat.ts', 'ada', 'Refund my kettle'), /"refunded":40/)
})

test('a large refund waits for a manager, and the conversation goes on after it', async () => {
  const bobsOrders = async (): Promise<string> => (await fetch(`${SHOP_URL}/customers/bob/orders`)).text()
  assert.match(await run('chat.ts', 'bob', 'Refund my bicycle'), /is paused/)
  assert.match(await bobsOrders(), /"refunded":0/)

  const [runId = '', requestId = '', customer] = (await run('manager.ts')).split(' ')
  assert.equal(customer, 'bob')
  await run('manager.ts', 'approve', runId, requestId)
  assert.match(await bobsOrders(), /"refunded":900/)
  assert.match(await run('chat.ts', 'bob', 'Any news?'), /A manager has answered.*\n.*"refunded":900/)
})
