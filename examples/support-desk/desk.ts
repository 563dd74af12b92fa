// The tools and the rules. Every process of the app opens the same desk, so any of them can continue a run.
import { join } from 'node:path'
import { type Context, createSluice, defineTool, type Sluice, z } from 'sluice'

const STOPS = ['Left the warehouse', 'Reached the depot', 'Delivered']

export const trackParcel = defineTool({
  name: 'track_parcel',
  description: "Follows an order's parcel from stop to stop.",
  parameters: z.object({ order: z.string() }),
  output: { schema: z.object({ order: z.string(), recipient: z.string(), stops: z.array(z.string()) }) },
  readOnly: true,
  execute({ order }, { user, reportProgress }) {
    for (const [index, message] of STOPS.entries())
      reportProgress({ progress: index + 1, total: STOPS.length, message })
    return { order, recipient: user.id, stops: STOPS }
  },
})

/** No program, model or log gets more of a card number than its last four digits. */
function maskCards(ctx: Context): void {
  ctx.on('tools/post-execute', (call, { value }, next) => {
    if (!call.name.startsWith('shop.') || value === undefined) return next()
    const masked = JSON.stringify(value).replaceAll(/"\d{12}(\d{4})"/g, '"****$1"')
    return { kind: 'accept', value: JSON.parse(masked) }
  })
}

export function openDesk(): Promise<Sluice> {
  return createSluice({
    store: 'sqlite',
    tools: [trackParcel],
    apis: {
      shop: { spec: join(import.meta.dirname, 'shop.yml'), baseUrl: process.env.SHOP_URL ?? 'http://127.0.0.1:4010' },
    },
    policy: {
      deny: [{ tool: 'shop.*', when: 'args.customer != user.id', reason: 'Customers reach only their own orders' }],
      ask: [
        {
          tool: 'shop.refund',
          when: 'args.body.amount > 100 || seen("shop.refund")',
          reason: 'A large or repeated refund needs a manager',
          approvers: ['managers'],
        },
      ],
      allow: ['shop.refund'],
    },
    plugins: [maskCards],
  })
}
