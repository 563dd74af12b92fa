import type { ServerState } from '@sluice/mcp'
import { isResourceRead } from '@sluice/mcp/internal'
import { hasAuthorization, secretKeyProblem } from '@sluice/upstream/internal'
import { listServers } from 'sluice'
import { count } from '../terminal.ts'
import { importedServers } from './clients.ts'
import type { Finding, Outcome, Subject } from './finding.ts'

/** Close to what o200k_base gives for the JSON of real tool lists. */
const CHARS_PER_TOKEN = 4.3

/** Finds the client config whose servers were replaced by Sluice alone, while Sluice still reads them from it. */
export function checkImports({ config: { configFile, import: files = [] } }: Subject): Finding[] {
  return files
    .filter((file) => configFile && importedServers(file, configFile).length === 0)
    .map((file) => ({
      name: `import ${file}`,
      status: 'warning',
      message:
        'it has no server to import. If you removed them there, list them under mcpServers, or import the copy that `sluice init --copy` made.',
    }))
}

export async function checkServers({ sluice, config }: Subject): Promise<Outcome | Finding[]> {
  const servers = await sluice.ctx.mcp.settled({ startAll: true })
  if (!servers.length) return { status: 'warning', message: 'there are none. Run `sluice init`, or add mcpServers.' }
  const kindOf = (name: string): string => (Object.hasOwn(config.apis ?? {}, name) ? 'api' : 'server')
  return servers.map((server) => ({ name: `${kindOf(server.name)} ${server.name}`, ...judge(server) }))
}

/** Only an entry whose users may have to sign in needs the key. */
export function checkSecretKey({ config }: Subject): Finding[] {
  const servers = listServers(config, () => {}).flatMap(({ server }) => (server.type === 'stdio' ? [] : server))
  const maySignIn = [...servers, ...Object.values(config.apis ?? {})].some(
    ({ isolation, headers = {} }) => isolation === 'user' && !hasAuthorization(headers),
  )
  if (!config.auth || !maySignIn) return []
  const problem = secretKeyProblem()
  return [{ name: 'secret key', status: problem ? 'warning' : 'ok', message: problem ?? 'it is set' }]
}

function judge({ status, toolCount, problem, isPerUser }: ServerState): Outcome {
  if (status === 'ready' && isPerUser) {
    const tried = toolCount
      ? `Yours has ${count(toolCount, 'tool')}`
      : 'Its tools are listed when a user first needs them'
    return { status: 'ok', message: `each user has their own. ${tried}`, data: { tools: toolCount } }
  }
  if (status === 'ready') return { status: 'ok', message: count(toolCount, 'tool'), data: { tools: toolCount } }
  if (status === 'disabled' && !problem) return { status: 'ok', message: 'disabled' }
  // A client's config that Sluice imports also lists Sluice, as it should.
  if (status === 'disabled' && problem?.includes('it is Sluice itself')) {
    return { status: 'ok', message: 'left out, as it is this gateway' }
  }
  return { status: 'failed', message: problem ?? status }
}

export async function checkTokens({ sluice: { ctx } }: Subject): Promise<Outcome> {
  const { previewGateway } = await import('@sluice/gateway')
  const { catalog } = await ctx.tools.resolve()
  const schemas = catalog.schemas.filter(({ name }) => !isResourceRead(catalog.entries.get(name)?.tool))
  const before = estimate(
    schemas.map(({ name, description, parameters }) => ({ name, description, inputSchema: parameters })),
  )
  const after = estimate(await previewGateway(ctx))
  return {
    status: 'ok',
    message: `about ${count(before, 'token')} for ${count(schemas.length, 'tool')} as plain schemas, and ${after.toLocaleString('en')} through the gateway (estimated from their length)`,
    data: { tools: schemas.length, before, after, estimated: true },
  }
}

function estimate(value: unknown): number {
  return Math.round(JSON.stringify(value).length / CHARS_PER_TOKEN)
}
