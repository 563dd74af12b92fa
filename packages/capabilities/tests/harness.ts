import { spawnSync } from 'node:child_process'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { McpService } from '@sluice/mcp'
import { ToolSearch } from '@sluice/tool-search'
import { onTestFinished, vi } from 'vitest'
import { setUp } from '../../agent/tests/harness.ts'
import { Capabilities } from '../src/index.ts'

export const skill = (name, description, body = 'Do it well.') =>
  `---\nname: ${name}\ndescription: ${description}\n---\n${body}\n`

export const remote = (name, description, url = 'https://example.invalid/mcp', extra = {}) => ({
  name,
  description,
  remotes: [{ type: 'streamable-http', url, ...extra }],
})

function folderWith(files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-capabilities-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  const write = (path, content) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(
      join(folder, path),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    )
  }
  for (const [path, content] of Object.entries(files)) write(path, content)
  return { folder, write }
}

/** Serves `routes` on loopback. A route is a body, or a function that gets the request and the response. */
export async function serve(routes) {
  const requested = []
  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url.split('?')[0])
    const route = routes[path]
    requested.push(path)
    if (typeof route === 'function') return route(request, response)
    response.writeHead(route === undefined ? 404 : 200)
    response.end(typeof route === 'string' || Buffer.isBuffer(route) ? route : JSON.stringify(route))
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${server.address().port}`, requested }
}

/** An npm registry on loopback with one package, whose install script would leave `marker`. */
export async function registry() {
  const marker = join(folderWith({}).folder, 'script-ran')
  const manifest = {
    name: 'tide-server',
    version: '1.2.3',
    bin: 'main.js',
    scripts: { postinstall: `touch ${marker}` },
  }
  const { folder } = folderWith({ 'package/package.json': manifest, 'package/main.js': '' })
  spawnSync('tar', ['-czf', 'package.tgz', 'package'], { cwd: folder })
  const tarball = readFileSync(join(folder, 'package.tgz'))
  const routes = { '/tide.tgz': tarball }
  const { url, requested } = await serve(routes)
  const version = { ...manifest, hasInstallScript: true, dist: { tarball: `${url}/tide.tgz` } }
  routes['/tide-server'] = { name: 'tide-server', 'dist-tags': { latest: '1.2.3' }, versions: { '1.2.3': version } }
  vi.stubEnv('npm_config_cache', join(folder, 'cache'))
  onTestFinished(() => void vi.unstubAllEnvs())
  const entry = (extra) => ({
    name: 'test/tides',
    description: 'Predicts ocean tides.',
    packages: [{ registryType: 'npm', registryBaseUrl: url, identifier: 'tide-server', version: '1.2.3', ...extra }],
  })
  return { routes, requested, tarball, marker, entry }
}

/** What is in the two folders of the store. */
export function stored(home) {
  const namesIn = (name) =>
    existsSync(join(home, 'capabilities', name)) ? readdirSync(join(home, 'capabilities', name)) : []
  return { installed: namesIn('installed'), staging: namesIn('staging') }
}

/** An agent with a scripted model and a catalog. `answer` decides each question, and `asked` lists them. */
export async function withCatalog(
  files,
  { script = [], sources, level, answer = () => 'allowed-once', ...options } = {},
) {
  const catalog = folderWith(files)
  const home = folderWith({}).folder
  vi.stubEnv('SLUICE_HOME', home)
  const parts = await setUp(script, options)
  const { ctx } = parts
  const [asked, warnings] = [[], []]
  ctx.logger.exporter({ levels: { default: 2 }, export: ({ args }) => void warnings.push(args.at(-1)) })
  ctx.on('approval/request', async (request) => asked.push(request) && answer(request))
  await ctx.plugin(McpService)
  await ctx.plugin(ToolSearch)
  await ctx.plugin(Capabilities, { sources: sources?.(catalog.folder) ?? [catalog.folder], level })
  const picks = async (task) => (await ctx.capabilities.plan(task)).capabilities.map(({ id }) => id)
  const ids = async () => (await ctx.capabilities.list()).map(({ id }) => id)
  return { ...parts, ...catalog, home, asked, warnings, picks, ids, capabilities: ctx.capabilities }
}
