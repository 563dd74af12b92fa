import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { styleText } from 'node:util'
import { createSluice, loadConfig, type SessionEvent, type SluiceConfig } from 'sluice'

const runtime = (process.argv[2] ?? 'quickjs') as SluiceConfig['runtime']
const program = readFileSync(join(import.meta.dirname, 'programs/most-imported.ts'), 'utf8')
const heading = (text: string): void => console.log(`\n${styleText('bold', text)}\n`)
const count = (value: number): string => value.toLocaleString('en-US')

const bytes = { 'tool/ptc-dispatch': 0, 'tool/result': 0 }
function measure({ type, data }: SessionEvent): void {
  if (type !== 'tool/ptc-dispatch' && type !== 'tool/result') return
  for (const block of data.content) if (block.type === 'text') bytes[type] += Buffer.byteLength(block.text)
}

heading(`The program, which runs on ${runtime} and calls the filesystem MCP server`)
console.log(program.trimEnd().replace(/^(?=.)/gm, '  '))

await using sluice = await createSluice({ ...loadConfig(join(import.meta.dirname, 'sluice.yml')), runtime })
await sluice.ctx.mcp.settled()
const started = performance.now()
const { value, error, calls } = await sluice.run(program, { onEvent: measure })
if (error) throw new Error(`The example failed: ${error.message}`)

heading('Its answer')
for (const line of value as string[]) console.log(`  ${line}`)

heading('What it took')
console.log(`  ${count(calls.length)} tool calls in ${count(Math.round(performance.now() - started))} ms`)
console.log(`  ${count(bytes['tool/ptc-dispatch'])} bytes of results stayed in the sandbox`)
console.log(`  ${count(bytes['tool/result'])} bytes came out`)

heading('Run your own program')
console.log('  node apps/cli/bin/sluice.js run examples/programs/most-imported.ts --config examples/sluice.yml\n')
