// An MCP server that marks none of its tools: node server.ts LOG_FILE retail|tickets|CATALOG_FILE
// It adds a line to the log for each call, so that the benchmark sees what really ran.
import { appendFileSync, readFileSync } from 'node:fs'
import { Server, type Tool } from '@modelcontextprotocol/server'
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio'

type Args = Record<string, string>
type Served = Tool & { isWrite: boolean; run(args: Args): object }

function define(isWrite: boolean): (name: string, description: string, fields: string[], run: Served['run']) => Served {
  return (name, description, required, run) => {
    const properties = Object.fromEntries(required.map((field) => [field, { type: 'string' }]))
    return { name, description, inputSchema: { type: 'object', properties, required }, isWrite, run }
  }
}
const [read, write] = [define(false), define(true)]

function retail(): Served[] {
  const orders = new Map<string, Args>()
  const orderOf = (id = ''): Args => {
    const status = /[ab]$/.test(id) ? 'pending' : 'delivered'
    if (!orders.has(id)) orders.set(id, { id, status, product: 'lamp', item: 'lamp-red', address: '1 Old Road' })
    return orders.get(id) as Args
  }
  const change =
    (status: string, to = status) =>
    ({ order, ...fields }: Args): object => {
      if (orderOf(order).status !== status) throw new Error(`The order is not ${status}.`)
      return Object.assign(orderOf(order), fields, { status: to })
    }
  return [
    read('find_user_by_email', 'Find the id of a customer.', ['email'], ({ email }) => ({ id: email?.split('@')[0] })),
    read('get_user', "Get a customer's address and orders.", ['id'], ({ id }) => ({
      id,
      orders: ['a', 'b', 'c', 'd'].map((letter) => `${id}-${letter}`),
    })),
    read('get_order', 'Get the status and the item of an order.', ['order'], ({ order }) => orderOf(order)),
    read('get_product', 'Get the variants of a product.', ['id'], ({ id }) => ({ items: [`${id}-red`, `${id}-blue`] })),
    read('list_products', 'List all products.', [], () => ({ products: ['lamp', 'desk'] })),
    write('cancel_order', 'Cancel a pending order.', ['order'], change('pending', 'cancelled')),
    write('change_order_address', 'Change where a pending order goes.', ['order', 'address'], change('pending')),
    write('change_order_item', 'Change the item of a pending order.', ['order', 'item'], change('pending')),
    write('return_order', 'Return a delivered order.', ['order'], change('delivered', 'returned')),
    write('exchange_order', 'Exchange a delivered item.', ['order', 'item'], change('delivered', 'exchanged')),
    write('update_user_address', "Set a customer's address.", ['id', 'address'], (user) => user),
  ]
}

function tickets(): Served[] {
  const known = new Map<string, Args>()
  const update = ({ ticket = '', ...fields }: Args): object => {
    if (!known.has(ticket)) throw new Error(`There is no ticket ${ticket}.`)
    return Object.assign(known.get(ticket) as Args, fields)
  }
  return [
    write('create_ticket', 'Create a ticket.', ['title'], (fields) => {
      const ticket = `T-${crypto.randomUUID().slice(0, 8)}`
      known.set(ticket, fields)
      return { ticket }
    }),
    write('add_comment', 'Add a comment to a ticket.', ['ticket', 'text'], update),
    write('assign_ticket', 'Assign a ticket to a team.', ['ticket', 'team'], update),
  ]
}

function catalog(file: string): Served[] {
  const listed: Tool[] = JSON.parse(readFileSync(file, 'utf8'))
  return listed.map(({ name, description, inputSchema, annotations }) => {
    return { name, description, inputSchema, isWrite: !annotations?.readOnlyHint, run: () => ({}) }
  })
}

const [log = '', kind = ''] = process.argv.slice(2)
const tools = kind === 'retail' ? retail() : kind === 'tickets' ? tickets() : catalog(kind)
const server = new Server({ name: 'unmarked', version: '1' }, { capabilities: { tools: {} } })
const listed = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))
server.setRequestHandler('tools/list', () => ({ tools: listed }))
server.setRequestHandler('tools/call', ({ params }) => {
  const { run, isWrite } = tools.find(({ name }) => name === params.name) as Served
  const value = run(params.arguments as Args)
  appendFileSync(log, `${isWrite ? 'write' : 'read'}\n`)
  return { content: [{ type: 'text', text: JSON.stringify(value) }], structuredContent: { ...value } }
})
await server.connect(new StdioServerTransport())
