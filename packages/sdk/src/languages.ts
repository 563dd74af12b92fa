import type { ToolSchema } from '@sluice/core'
import type { ProgramFormat } from '@sluice/ptc-runtime'
import * as python from './python.ts'
import { renderSdk, renderSignature, type SdkOptions } from './typescript.ts'

/** Everything that the model reads and that depends on the runtime's language. */
export interface Language {
  readonly title: string
  /** The tag of a code fence. */
  readonly tag: string
  /** How to write a program. */
  readonly usage: Record<ProgramFormat, string>
  readonly searchCall: string
  resultCall(runId: string): string
  renderSdk(schemas: readonly ToolSchema[], options: SdkOptions): string
  renderSignature(schema: ToolSchema, options: SdkOptions): string
}

const TYPESCRIPT_CALLS =
  'Call a tool as `await tools.name(args)`, and overlap calls with `Promise.all`. A failed call throws `ToolCallError`. There are no imports, files or network: only tools.'

const PYTHON_CALLS =
  'Call a tool as `await tools.name({...})` or with keyword arguments, and overlap calls with `asyncio.gather`. Results are plain dicts and lists. A failed call raises `ToolCallError`. The standard library is there, and the declared types are not: do not import or repeat them.'

const LANGUAGES = new Map<string, Language>([
  [
    'typescript',
    {
      title: 'TypeScript',
      tag: 'ts',
      usage: {
        function: `The program is the body of an async function, and starts clean each time. ${TYPESCRIPT_CALLS} Only what you \`return\` or \`console.log\` comes back, so filter data in the program.`,
        repl: `Top-level variables last from one run to the next, and top-level \`await\` works. ${TYPESCRIPT_CALLS} Only the last expression and what you \`console.log\` come back, so filter data in the program.`,
      },
      searchCall: '`await tools.search_tools({ query })`',
      resultCall: (runId) => `tools.get_result({ runId: '${runId}' })`,
      renderSdk,
      renderSignature,
    },
  ],
  [
    'python',
    {
      title: 'Python',
      tag: 'python',
      usage: {
        function: `The program is the body of an async function, and starts clean each time. ${PYTHON_CALLS} Only what you \`return\` or \`print\` comes back, so filter data in the program.`,
        repl: `Top-level variables last from one run to the next, and top-level \`await\` works. ${PYTHON_CALLS} Only the last expression and what you \`print\` come back, so filter data in the program.`,
      },
      searchCall: '`await tools.search_tools(query=...)`',
      resultCall: (runId) => `tools.get_result(runId='${runId}')`,
      renderSdk: python.renderSdk,
      renderSignature: python.renderSignature,
    },
  ],
])

export function findLanguage(name: string): Language | undefined {
  return LANGUAGES.get(name)
}

export function requireLanguage(name: string | undefined): Language {
  const language = name === undefined ? undefined : findLanguage(name)
  if (language) return language
  const cause = name === undefined ? 'No PTC runtime is mounted' : `There is no SDK for the language "${name}"`
  throw new Error(`${cause}. Use a runtime for one of: ${[...LANGUAGES.keys()].join(', ')}.`)
}
