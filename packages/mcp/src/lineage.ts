import { hash } from 'node:crypto'
import { realpathSync } from 'node:fs'
import { SluiceError } from '@sluice/core'
import type { ServerConfig } from './config.ts'

/**
 * Stops a config that lists Sluice itself. Every server inherits this variable, which holds fingerprints of the
 * config files and server entries that led to it, so it works through npx, shells and links alike.
 */
const LINEAGE = 'SLUICE_LINEAGE'
const MAX_DEPTH = 4

/** The parent recognises this sentence in the stderr of a child that refused to serve. */
export const LISTS_ITSELF = 'it is Sluice itself, with the config that lists it.'

/** One item for each Sluice above this process. */
function ancestors(): string[] {
  return process.env[LINEAGE]?.split(',').filter(Boolean) ?? []
}

function fingerprint(value: unknown): string {
  return hash('sha256', JSON.stringify(value)).slice(0, 16)
}

const entryPrint = ({ command, args, env, cwd }: ServerConfig): string => fingerprint([command, args, env, cwd])
const filePrint = (file: string): string => fingerprint(realpathSync(file))
const isAncestor = (print: string): boolean => ancestors().some((ancestor) => ancestor.includes(print))

/** Throws if a Sluice that uses this config file started this process. A gateway calls it before it mounts servers. */
export function assertNotOwnUpstream(configFile: string): void {
  if (!isAncestor(filePrint(configFile))) return
  throw new SluiceError(`This gateway does not start: ${LISTS_ITSELF}`, 'RECURSIVE_CONFIG')
}

/** The variables that mark a server's process. Throws if starting it would recurse. */
export function lineageEnv(server: ServerConfig, configFile: string | undefined): Record<string, string> {
  const entry = entryPrint(server)
  if (isAncestor(entry)) throw new SluiceError(LISTS_ITSELF, 'RECURSIVE_CONFIG')
  if (ancestors().length >= MAX_DEPTH) {
    throw new SluiceError(`Sluice gateways are already nested ${MAX_DEPTH} deep.`, 'RECURSIVE_CONFIG')
  }
  return { [LINEAGE]: [...ancestors(), configFile ? `${entry}+${filePrint(configFile)}` : entry].join(',') }
}
