import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import {
  breakingChanges,
  breaksOf,
  RELEASED,
  REMEDY,
  readRelease,
  scratchFolder,
  writeDeclarations,
} from '../../../scripts/api-guard.ts'
import { API, freezeReport, writeReport } from '../../../scripts/api-report.ts'

const release = readRelease('0.1.0')

/** What the guard says of the first release after some edits, each `[file, from, to]`. */
function breaksAfter(edits) {
  const edited = new Map(release)
  for (const [name, from, to] of edits) {
    const file = name === 'cli' ? 'cli.txt' : `${name}.api.txt`
    const text = edited.get(file) ?? ''
    if (to === undefined) edited.delete(file)
    else if (text.includes(from)) edited.set(file, text.replace(from, to))
    else throw new Error(`${file} does not have ${from}`)
  }
  using folder = scratchFolder()
  return breaksOf(release, writeDeclarations(folder.path, edited), edited.get('cli.txt'))
}

test('the build keeps the API of every release', async () => {
  expect(readdirSync(RELEASED)).toContain('0.1.0')
  expect.soft(await breakingChanges(), REMEDY).toEqual([])
})

test('a new report leaves the releases as they are, and a release is frozen only once', async () => {
  using folder = scratchFolder()
  cpSync(API, folder.path, { recursive: true })
  writeReport(folder.path, new Map([['cli.txt', 'sluice\n']]))
  const frozen = join(folder.path, 'released/0.1.0')
  await expect(freezeReport(frozen)).rejects.toThrow('is frozen already')
  expect(readdirSync(folder.path)).toEqual(['cli.txt', 'released'])
  expect(new Map(readdirSync(frozen).map((name) => [name, readFileSync(join(frozen, name), 'utf8')]))).toEqual(release)
})

describe('the guard reports', () => {
  // biome-ignore format: a table
  const BREAKS = [
    ['sluice/inspector is gone', 'inspector'],
    ['sluice/core.textOf is gone', 'core', 'function textOf', 'function toText'],
    ['sluice/mcp.LoginOptions is gone', 'mcp', 'export type { LoginOptions,', 'export type {'],
    ['sluice/session.default is gone', 'session', 'Sessions as default', 'type Sessions as default'],
    ['PtcExecutor.nearest is gone', 'executor-ptc', 'static nearest', 'static closest'],
    ['Engine.isWorn is gone', 'ptc-runtime', 'readonly isWorn: boolean;', ''],
    ['RunOptions.dryRun is gone', 'index', 'dryRun?: boolean;', ''],
    ['SupervisedRuntime.engineKey is gone', 'ptc-runtime', 'protected engineKey(_site: EngineSite): string;', ''],
    ['Runs.abortAll is no longer public', 'executor-ptc', 'abortAll()', 'private abortAll()'],
    ['ToolExecution.signal is now read-only', 'tools', 'undefined;\n  signal:', 'undefined;\n  readonly signal:'],
    ['Context.toolSearch is gone', 'tool-search', 'toolSearch: ToolSearch;', ''],
    ['Events.tools/change is gone', 'tools', "'tools/change'(): void;", ''],
    ['SessionEvents.turn/plan is gone', 'agent', "'turn/plan'", "'turn/steps'"],
    ['LoadedConfig.limits.sdkChars is gone', 'index', 'sdkChars: z.ZodDefault<z.ZodInt>;', ''],
    ['SluiceOptions.runtime can no longer be "python"', 'index', 'python: "python";', ''],
    ['SluiceOptions.store is now required', 'index', 'store: z.ZodDefault<z.ZodString>', 'store: z.ZodString'],
    ['ModelAgent.send(input) can no longer be string', 'agent', 'input: string | UserMessage', 'input: UserMessage'],
    ['ModelAgent.cancel(cause) is gone', 'agent', 'cancel(cause?: CancelCause)', 'cancel()'],
    ['Runs.show now needs more arguments', 'executor-ptc', 'show(runId: string', 'show(runId: string, user: string'],
    ['new SqliteStore now needs more arguments', 'session', '(file: string)', '(file: string, mode: number)'],
    ['RunResult.logs may now be undefined', 'executor-ptc', 'logs: string[]', 'logs?: string[]'],
    ['Listing.installed may now be number', 'capabilities', 'installed: boolean', 'installed: boolean | number'],
    ['ServerState.status can no longer be "disabled"', 'mcp', " | 'disabled';", ';'],
    ['McpService.servers() may now be Promise<ServerState[]>', 'mcp', 'servers(): ', 'servers(): Promise<ServerState[]> | '],
    ['SessionStore.count is now required', 'session', 'interface SessionStore {', 'interface SessionStore { count(): number;'],
    ['Hold.renew is now required', 'session', 'interface Hold {', 'interface Hold { renew(): void;'],
    ['Engine.poll is now required', 'ptc-runtime', 'poll?()', 'poll()'],
    ['PtcRuntime.warm is now required', 'ptc-runtime', 'abstract run(', 'abstract warm(): void; abstract run('],
    ['GuestCall[3] is gone', 'ptc-runtime', ', args: JsonValue]', ']'],
    ['Ranker.score() can no longer be undefined', 'tool-search', 'ArrayLike<number> | undefined', 'ArrayLike<number>'],
    ['sluice doctor is gone', 'cli', 'sluice doctor\n', ''],
    ['sluice run --dry-run is gone', 'cli', '  --dry-run\n', ''],
    ['sluice -V is gone', 'cli', '-V, ', ''],
    ['sluice resume --in-doubt no longer takes skip', 'cli', 'retry, skip', 'retry'],
    ['sluice ui --port no longer takes any value', 'cli', '--port <port>', '--port <port>; one of 80'],
    ['sluice init --copy takes its value in another way', 'cli', '--copy', '--copy <what>'],
    ['sluice serve now needs --host', 'cli', '--host <address>', '--host <address>; required'],
    ['sluice agent no longer takes [task]', 'cli', '[task]', '<task>'],
    ['sluice sdk now needs <file>', 'cli', 'sluice sdk', 'sluice sdk <file>'],
  ]
  let breaks
  beforeAll(() => {
    breaks = breaksAfter(BREAKS.map(([, ...edit]) => edit))
  })

  test.each(BREAKS)('%s', (message) => expect(breaks).toContain(message))
})

test('the guard lets the API grow, and lets a type move to another package', () => {
  // biome-ignore format: a table
  const breaks = breaksAfter([
    ['runs', '', release.get('executor-ptc.api.txt')],
    ['executor-ptc', release.get('executor-ptc.api.txt'), 'export * from "@sluice/runs"; export { default } from "@sluice/runs";'],
    ['runs', 'type RunResult = {', 'type RunResult = { text?: string;'],
    ['runs', 'type RunSummary = {', 'type RunSummary = { user: string;'],
    ['runs', 'show(runId: string', 'private store; stream(): void; show(runId: string | URL, user?: string'],
    ['core', 'export declare function textOf', 'export declare const ADDED = 1; export declare function textOf'],
    ['session', 'interface SessionStore {', 'interface SessionStore { count?(): number;'],
    ['session', 'interface SessionEvents {', "interface SessionEvents { 'user/left': { at: number };"],
    ['ptc-runtime', 'message: string]', 'message: string, code?: string]'],
    ['tools', "'planned' | 'in-doubt'", "'planned' | 'in-doubt' | 'paused'"],
    ['tools', "kind: 'accept';", "kind: 'accept'; value?: JsonValue;"],
    ['tools', "'tools/change'(): void;", "'tools/change'(name: string): void; 'tools/paused'(): void;"],
    ['index', 'interface RunOptions extends AttemptOptions {', 'interface RunOptions extends AttemptOptions { user?: string;'],
    ['index', 'readonly ctx: Context;', 'readonly ctx: Context; pending(): void;'],
    ['index', 'store: z.ZodDefault', 'programs: z.ZodOptional<z.ZodString>; store: z.ZodDefault'],
    ['index', 'python: "python";', 'python: "python"; lua: "lua";'],
    ['cli', 'sluice doctor\n', 'sluice check|doctor [server]\n  --fix\nsluice grants\n'],
    ['cli', 'retry, skip', 'retry, ask, skip'],
    ['cli', '--older-than <age>; required', '--older-than <age>'],
  ])
  expect(breaks).toEqual([])
})
