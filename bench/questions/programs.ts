// The programs whose questions are counted.

const customer = (number: number): string => `
  const { shop } = tools
  const { id } = await shop.find_user_by_email({ email: 'customer${number}@example.com' })
  const orders = await Promise.all((await shop.get_user({ id })).orders.map((order) => shop.get_order({ order })))
  const [pending, delivered] = ['pending', 'delivered'].map((status) => orders.filter((it) => it.status === status))
  const otherItem = async (order) => (await shop.get_product({ id: order.product })).items.find((it) => it !== order.item)
  const address = '2 New Street'
`

/** Support tasks, with the number of writes that each makes. The last three write through two tools in a row. */
export const RETAIL_TASKS = (
  [
    [0, 'return pending.length'],
    [0, 'return (await shop.list_products({})).products'],
    [0, 'return otherItem(delivered[0])'],
    [1, 'await shop.cancel_order({ order: pending[0].id })'],
    [1, 'await shop.return_order({ order: delivered[0].id })'],
    [1, 'await shop.exchange_order({ order: delivered[0].id, item: await otherItem(delivered[0]) })'],
    [1, 'await shop.change_order_item({ order: pending[1].id, item: await otherItem(pending[1]) })'],
    [1, 'await shop.update_user_address({ id, address })'],
    [2, 'for (const { id } of pending) await shop.cancel_order({ order: id })'],
    [2, 'for (const it of delivered) await shop.exchange_order({ order: it.id, item: await otherItem(it) })'],
    [
      2,
      'await Promise.all([shop.cancel_order({ order: pending[0].id }), shop.return_order({ order: delivered[0].id })])',
    ],
    [2, 'await shop.cancel_order({ order: pending[0].id }); await shop.return_order({ order: delivered[1].id })'],
    [
      3,
      `await shop.update_user_address({ id, address })
       for (const it of pending) await shop.change_order_address({ order: it.id, address })`,
    ],
    [
      2,
      `await shop.change_order_address({ order: pending[0].id, address })
       await shop.change_order_item({ order: pending[0].id, item: await otherItem(pending[0]) })`,
    ],
  ] as const
).map(([writes, task], index) => ({ writes, code: (round: number) => customer(100 * round + index) + task }))

export const EDIT_25 = `
  for (let n = 0; n < 25; n++) {
    const path = 'note' + n + '.txt'
    await tools.fs.read_text_file({ path })
    await tools.fs.edit_file({ path, edits: [{ oldText: 'draft', newText: 'final' }] })
  }`

const creating = (name: string): string => `tools.fs.write_file({ path: '${name}' + n + '.txt', content: 'new' })`
export const WRITE_200 = `await Promise.all(Array.from({ length: 200 }, (_, n) => ${creating('all')}))`
export const TRY_30_AT_ONCE = `await Promise.allSettled(Array.from({ length: 30 }, (_, n) => ${creating('no')}))`
export const TRY_30_IN_A_LOOP = `for (let n = 0; n < 30; n++) await ${creating('no')}.catch(() => {})`

export const THREE_TICKETS = `
  for (const title of ['Login fails', 'Search is slow', 'Export is empty']) {
    const { ticket } = await tools.desk.create_ticket({ title })
    await tools.desk.add_comment({ ticket, text: \`\${ticket} was filed at \${new Date().toISOString()}\` })
    await tools.desk.assign_ticket({ ticket, team: 'support' })
  }`

export interface Schema {
  type?: string | string[]
  enum?: unknown[]
  anyOf?: Schema[]
  oneOf?: Schema[]
  properties?: Record<string, Schema>
  required?: string[]
  items?: Schema
}

/** A value with the required fields of a plain schema. */
export function exampleOf(schema: Schema = {}): unknown {
  const { type, properties = {}, required = [], items } = schema
  const [alternative] = schema.anyOf ?? schema.oneOf ?? []
  if (schema.enum) return schema.enum[0]
  if (type === 'object') return Object.fromEntries(required.map((key) => [key, exampleOf(properties[key])]))
  if (type === 'array') return [exampleOf(items)]
  if (alternative) return exampleOf(alternative)
  return type === 'number' || type === 'integer' ? 1 : type === 'boolean' || crypto.randomUUID()
}
