// A stand-in for the shop's REST API, which shop.yml describes. It keeps its orders in memory.
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { z } from 'sluice'

const orders = [
  { customer: 'ada', id: 'A-1', item: 'Kettle', total: 40, refunded: 0, card: '4242424242424242' },
  { customer: 'bob', id: 'B-1', item: 'Bicycle', total: 900, refunded: 0, card: '5555555555554444' },
]
const Refund = z.object({ amount: z.number().positive() })

function respond(url: string, body: unknown): [status: number, body: unknown] {
  const [, customer, id] = /^\/customers\/(\w+)\/orders(?:\/([\w-]+)\/refund)?$/.exec(url) ?? []
  const own = orders.filter((order) => order.customer === customer)
  if (customer && !id) return [200, own]
  const order = own.find((order) => order.id === id)
  if (!order) return [404, { message: 'There is no such order.' }]
  const amount = Refund.safeParse(body).data?.amount
  const left = order.total - order.refunded
  if (!amount || amount > left) return [422, { message: `The amount must be over 0, and at most ${left}.` }]
  order.refunded += amount
  return [200, order]
}

export const shop = createServer(async (request, response) => {
  const [status, body] = respond(request.url ?? '', await json(request).catch(() => undefined))
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
})

if (import.meta.main) shop.listen(4010, '127.0.0.1', () => console.log('The shop is at http://127.0.0.1:4010'))
