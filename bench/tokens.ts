// What a model pays for a set of tools: as plain schemas, and through the gateway. Build first, then:
//   node bench/tokens.ts CATALOG_FOLDER
// Each NAME.json in the folder holds the `tools` of one server's `tools/list`. Tokens are o200k_base.
import { createInterface } from 'node:readline'
import { PassThrough } from 'node:stream'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { Gateway, stdioEndpoint } from '../packages/gateway/dist/index.js'
import { createSluice, defineTool } from '../packages/sluice/dist/index.js'
import { readCatalogs } from './catalogs.ts'

const BUDGET = 1500
const EXTRA_TOOLS = 100
const EXTRA_SERVERS = 5

const listed = readCatalogs(process.argv[2])
const extra = Array.from({ length: EXTRA_TOOLS }, (_, index) => {
  const { tool } = listed[Math.floor((index * listed.length) / EXTRA_TOOLS)] as (typeof listed)[number]
  return { server: `extra${index % EXTRA_SERVERS}`, tool: { ...tool, name: `${tool.name}_${index}` } }
})

/** The instructions and the tool list, as a client receives them. */
async function throughGateway(catalog: typeof listed): Promise<string> {
  const tools = catalog.map(({ server, tool: { name, description, inputSchema } }) =>
    defineTool({ name: `${server}.${name}`, description, parameters: inputSchema, execute: async () => null }),
  )
  await using sluice = await createSluice({ tools })
  const [input, output] = [new PassThrough(), new PassThrough()]
  await sluice.ctx.plugin(Gateway, { endpoint: stdioEndpoint({ input, output }) })
  const answers = createInterface(output)[Symbol.asyncIterator]()
  const ask = async (method: string, params: object): Promise<Record<string, unknown>> => {
    input.write(`${JSON.stringify({ jsonrpc: '2.0', id: method, method, params })}\n`)
    return JSON.parse((await answers.next()).value).result
  }
  const clientInfo = { name: 'bench', version: '1' }
  const { instructions } = await ask('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo })
  return `${instructions}${JSON.stringify((await ask('tools/list', {})).tools)}`
}

for (const catalog of [listed, [...listed, ...extra]]) {
  const plain = catalog.map(({ tool: { name, description, inputSchema } }) => ({ name, description, inputSchema }))
  const [before, after] = [countTokens(JSON.stringify(plain)), countTokens(await throughGateway(catalog))]
  console.log(`${catalog.length} tools: ${before} tokens as plain schemas, ${after} through the gateway`)
  if (after > BUDGET) {
    console.error(`That is over the budget of ${BUDGET}.`)
    process.exitCode = 1
  }
}
