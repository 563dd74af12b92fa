import { readFileSync } from 'node:fs'
import { findPackageJSON } from 'node:module'
import type { Installation } from './installation.ts'

export interface Framework {
  readonly name: string
  readonly aliases?: readonly string[]
  readonly package: string
  /** The version that the adapter is tested with. Later ones fit, up to the next that may break it. */
  readonly tested: string
  load(): Promise<{ install(installation: Installation): void | Promise<void> }>
}

export const FRAMEWORKS: readonly Framework[] = [
  {
    name: 'langchain',
    aliases: ['langgraph'],
    package: '@langchain/core',
    tested: '1.5.1',
    load: () => import('./adapters/langchain.ts'),
  },
  { name: 'llamaindex', package: 'llamaindex', tested: '0.12.1', load: () => import('./adapters/llamaindex.ts') },
  { name: 'ai-sdk', package: 'ai', tested: '7.1.5', load: () => import('./adapters/ai-sdk.ts') },
  {
    name: 'openai-agents',
    package: '@openai/agents',
    tested: '0.20.0',
    load: () => import('./adapters/openai-agents.ts'),
  },
  { name: 'mastra', package: '@mastra/core', tested: '1.85.0', load: () => import('./adapters/mastra.ts') },
]

/** The version that is installed, if it can be read. Throws if the package is missing. */
export function installedVersion(framework: Framework): string | undefined {
  let manifest: string | undefined
  try {
    manifest = findPackageJSON(framework.package, import.meta.url)
    const { version } = JSON.parse(readFileSync(manifest as string, 'utf8'))
    return typeof version === 'string' ? version : undefined
  } catch (cause) {
    if (manifest) return undefined
    throw new Error(`${framework.name} is not installed. Run: npm install ${framework.package}`, { cause })
  }
}

/** Where a version lies outside the range `^tested`, if it does. One that cannot be read is given the benefit. */
export function outsideRange(version: string, tested: string): 'older' | 'newer' | undefined {
  const [found, least] = [partsOf(version), partsOf(tested)]
  if (!found || !least) return undefined
  const first = found.findIndex((part, index) => part !== least[index])
  if (first < 0) return undefined
  if ((found[first] as number) < (least[first] as number)) return 'older'
  // Before 1.0, a minor version may break too.
  return first <= (least[0] ? 0 : 1) ? 'newer' : undefined
}

/** Major, minor and patch, and a fourth number that puts a prerelease before its release. */
function partsOf(version: string): number[] | undefined {
  const [, major, minor = 0, patch = 0, prerelease] = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(-)?/.exec(version) ?? []
  return major === undefined ? undefined : [major, minor, patch, prerelease ? 0 : 1].map(Number)
}

/** Node has no list of loaded ES modules, but V8's debugger names every script. This session opens no port. */
export async function alreadyLoaded(frameworks: readonly Framework[]): Promise<Framework[]> {
  const session = new (await import('node:inspector')).Session()
  const urls: string[] = []
  session.connect()
  session.on('Debugger.scriptParsed', ({ params }) => urls.push(params.url))
  session.post('Debugger.enable')
  session.disconnect()
  return frameworks.filter((framework) => urls.some((url) => url.includes(`/node_modules/${framework.package}/`)))
}
