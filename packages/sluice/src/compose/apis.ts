import { hash } from 'node:crypto'
import { readFileSync, statSync } from 'node:fs'
import { codeOf } from '@sluice/core/internal'
import { z } from 'zod'
import { ConfigError, parseOrThrow } from '../config/error.ts'
import type { ServerEntry } from '../config/servers.ts'
import type { Source } from '../config/source.ts'
import type { Part } from './parts.ts'

/** For each file, a function that gives its digest. */
const descriptionFiles = new WeakMap<Source, Map<string, () => string>>()

/** A description on this machine is part of the plan, so a reload replaces an API when that has changed. */
export async function apiParts(source: Source, servers: readonly ServerEntry[]): Promise<Part[]> {
  const { config, folder, origin } = source
  const { ApiConfig, OpenApi, preload } = await import('@sluice/openapi/internal')
  const apis = Object.entries(parseOrThrow(z.record(z.string().min(1), ApiConfig), config.apis, origin, ['apis']))
  const [clash] = apis.find(([name]) => servers.some((server) => server.name === name)) ?? []
  if (clash) throw new ConfigError(origin, `apis.${clash}: an MCP server has the same name. Rename one of them.`)

  const entries = await Promise.all(apis.map(([name, api]) => preload(name, api, folder)))
  const files = entries.flatMap(({ loaded }) => loaded?.files ?? [])
  descriptionFiles.set(source, new Map(files.map((file) => [file, digester(file)])))
  return entries.map((entry) => ({ plugin: OpenApi, config: entry }))
}

/** The files of the config's descriptions, once it has been planned. They say which calls are reads, and where they go. */
export function apiFiles(source: Source): ReadonlyMap<string, () => string> {
  return descriptionFiles.get(source) ?? new Map()
}

/** A description is too large to read before every step. */
function digester(file: string): () => string {
  let last = { stamp: '', digest: '' }
  return () => {
    try {
      const { ino, size, ctimeMs } = statSync(file)
      const stamp = `${ino} ${size} ${ctimeMs}`
      if (stamp !== last.stamp) last = { stamp, digest: hash('sha256', readFileSync(file)) }
      return last.digest
    } catch (error) {
      return String(codeOf(error))
    }
  }
}
