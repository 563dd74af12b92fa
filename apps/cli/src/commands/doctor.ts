import type { Command } from 'commander'
import { action } from '../command.ts'
import { ExitCode } from '../exit-codes.ts'
import type { Finding } from '../setup/finding.ts'
import { printJson, printResult } from '../terminal.ts'
import type { GlobalOptions } from '../with-sluice.ts'

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('check the engines, the config, its rules and each server, and show the tokens that the gateway saves')
    .action(action(doctor))
}

async function doctor({ config, json }: GlobalOptions): Promise<number> {
  const { examine } = await import('../setup/doctor.ts')
  const checks: Finding[] = []
  for await (const finding of examine(config)) {
    checks.push(finding)
    const { status, name, message } = finding
    if (!json) printResult(`${status.padEnd(7)}  ${name}: ${message.replaceAll('\n', '\n         ')}`)
  }
  const ok = checks.every(({ status }) => status !== 'failed')
  if (json) printJson(JSON.stringify({ ok, checks }))
  return ok ? ExitCode.ok : ExitCode.failed
}
