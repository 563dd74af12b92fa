import { messageOf, untilAborted } from '@sluice/core/internal'
import { createSluice, loadConfig, type Sluice } from 'sluice'
import { interrupted } from '../interrupts.ts'
import { checkAuth } from './auth-checks.ts'
import { checkImports, checkSecretKey, checkServers, checkTokens } from './config-checks.ts'
import type { Finding, Outcome, Subject } from './finding.ts'
import { checkEngine, checkHome, checkNode } from './machine-checks.ts'
import { checkQuestions, checkRules } from './policy-checks.ts'
import { checkPython, checkSandbox } from './sandbox-checks.ts'

/** A check gives one finding under its own name, or several named ones. One that throws has failed. */
type Check<T> = (subject: T) => Outcome | Finding[] | Promise<Outcome | Finding[]>

/** These hold whatever the config says. To add a check, add a line here or below. */
const MACHINE_CHECKS: Record<string, Check<void>> = {
  node: checkNode,
  home: checkHome,
  'engine quickjs': () => checkEngine('quickjs'),
  'engine isolated-vm': () => checkEngine('isolated-vm'),
}

/** These run once the config has loaded. */
const CONFIG_CHECKS: Record<string, Check<Subject>> = {
  config: ({ config }) => ({ status: 'ok', message: config.configFile ?? 'there is none, so the defaults apply' }),
  auth: checkAuth,
  sandbox: checkSandbox,
  'engine python': checkPython,
  imports: checkImports,
  servers: checkServers,
  'secret key': checkSecretKey,
  approval: checkQuestions,
  rules: checkRules,
  tokens: checkTokens,
  warnings: checkWarnings,
}

export async function* examine(configFile: string | undefined): AsyncGenerator<Finding> {
  yield* runChecks(MACHINE_CHECKS, undefined)
  let subject: Subject
  try {
    const config = loadConfig(configFile)
    const warnings: string[] = []
    const sluice = await createSluice({ store: 'sqlite', ...config, onWarning: (message) => warnings.push(message) })
    subject = { config, sluice, warnings }
  } catch (error) {
    return yield { name: 'config', status: 'failed', message: messageOf(error) }
  }
  await using _running: Sluice = subject.sluice
  yield* runChecks(CONFIG_CHECKS, subject)
}

async function* runChecks<T>(checks: Record<string, Check<T>>, subject: T): AsyncGenerator<Finding> {
  for (const [name, check] of Object.entries(checks)) {
    const outcome = Promise.try(check, subject).catch(
      (error): Outcome => ({ status: 'failed', message: messageOf(error) }),
    )
    const found = await untilAborted(outcome, interrupted)
    yield* Array.isArray(found) ? found : [{ name, ...found }]
  }
}

/** Whatever Sluice warned of that the servers' own findings do not say. */
function checkWarnings({ sluice, warnings }: Subject): Finding[] {
  const told = new Set(sluice.ctx.mcp.servers().map(({ problem }) => problem))
  return warnings.filter((text) => !told.has(text)).map((message) => ({ name: 'start-up', status: 'warning', message }))
}
