import { defineConfig, type OxlintOverride } from 'oxlint'

/** Packages from the bottom up. Each may import only from the rows before its own. */
const ROWS = [
  ['core'],
  ['policy', 'session', 'system-prompt', 'ptc-runtime'],
  ['approval', 'upstream', 'session-postgres', 'tool-search'],
  ['tools', 'auth', 'sandbox-policy', 'ptc-javascript'],
  [
    'runs',
    'sdk',
    'mcp',
    'openapi',
    'workspace-tools',
    'tool-search-embeddings',
    'ptc-runtime-quickjs',
    'ptc-runtime-isolated-vm',
    'ptc-runtime-python',
  ],
  ['executor-ptc', 'agent'],
  ['gateway', 'saved-programs', 'capabilities', 'integrations'],
  ['sluice'],
  ['inspector'],
  ['cli'],
]

const packageName = (folder: string): string => (folder === 'sluice' ? folder : `@sluice/${folder}`)

const rowRules = ROWS.map((row, index): OxlintOverride => {
  const notBelow = ROWS.slice(index).flat().map(packageName)
  const patterns = [
    {
      group: [...notBelow, ...notBelow.map((name) => `${name}/*`)],
      message: 'A package imports only from rows below its own. See docs/architecture.md.',
    },
    { regex: '\\.\\./[^.].*/(src|dist)/', message: 'Import another package by its name.' },
    { group: ['vm', 'node:vm'], message: 'Programs run in an engine, never on the host.' },
  ]
  return {
    files: row.map((folder) => `{packages,apps}/${folder}/src/**`),
    rules: { 'no-restricted-imports': ['error', { patterns }] },
  }
})

export default defineConfig({
  plugins: ['typescript', 'import', 'oxc', 'vitest'],
  categories: { correctness: 'error' },
  rules: {
    'no-eval': 'error',
    'no-new-func': 'error',
    'typescript/no-explicit-any': 'error',
    'import/no-cycle': 'error',
    'vitest/require-mock-type-parameters': 'off',
  },
  overrides: [
    {
      files: ['{packages,apps}/*/src/**', 'apps/inspector/page/**', 'scripts/**'],
      rules: { 'typescript/explicit-function-return-type': ['error', { allowExpressions: true }] },
    },
    {
      // Here a circle of type-only imports counts too.
      files: ['packages/{agent,executor-ptc}/src/**'],
      rules: { 'import/no-cycle': ['error', { ignoreTypes: false }] },
    },
    ...rowRules,
  ],
})
