import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'

export type Run = (code: string, description: string) => Promise<{ text: string; isError: boolean }>

export const tokenOf = (user: string): string => `token-of-${user}`

export async function connect(url: string, user: string, era: 'legacy' | 'modern'): Promise<Run> {
  const mode = era === 'modern' ? { pin: '2026-07-28' } : era
  const client = new Client({ name: 'bench', version: '1' }, { versionNegotiation: { mode } })
  const requestInit = { headers: { authorization: `Bearer ${tokenOf(user)}` } }
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }))
  return async (code, description) => {
    const { content, isError = false } = await client.callTool({ name: 'run_code', arguments: { code, description } })
    return { text: content.map((block) => (block.type === 'text' ? block.text : '')).join('\n'), isError }
  }
}
