import { readFileSync } from 'node:fs'
import { findPackageJSON } from 'node:module'
import type { Installation } from './installation.ts'

export interface Framework {
  readonly name: string
  readonly aliases?: readonly string[]
  readonly package: string
  /** The start of every version that the adapter is known to fit. */
  readonly tested: string
  load(): Promise<{ install(installation: Installation): void | Promise<void> }>
}

export const FRAMEWORKS: readonly Framework[] = [
  {
    name: 'langchain',
    aliases: ['langgraph'],
    package: '@langchain/core',
    tested: '1.',
    load: () => import('./adapters/langchain.ts'),
  },
  { name: 'llamaindex', package: 'llamaindex', tested: '0.12.', load: () => import('./adapters/llamaindex.ts') },
  { name: 'ai-sdk', package: 'ai', tested: '7.', load: () => import('./adapters/ai-sdk.ts') },
  {
    name: 'openai-agents',
    package: '@openai/agents',
    tested: '0.20.',
    load: () => import('./adapters/openai-agents.ts'),
  },
  { name: 'mastra', package: '@mastra/core', tested: '1.', load: () => import('./adapters/mastra.ts') },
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
