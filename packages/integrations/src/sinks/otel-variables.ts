import { readFileSync } from 'node:fs'
import { messageOf, warn } from '../failures.ts'

// OpenTelemetry's environment variables, read as its specification says: an empty one is unset, one for traces beats
// the general one, and a bad value is ignored with a warning.

const DEFAULT_ENDPOINT = 'http://localhost:4318/v1/traces'
const MAX_INTEGER = 2 ** 31 - 1
const SAMPLERS = ['always_on', 'always_off', 'traceidratio'].flatMap((name) => [name, `parentbased_${name}`])

/** The first of the variables that is set and valid. A warning never shows the value, which may be a secret. */
function read<T>(names: string[], expected: string, parse: (text: string) => T | undefined): T | undefined {
  for (const name of names) {
    const text = process.env[name]?.trim()
    if (!text) continue
    const value = parse(text)
    if (value !== undefined) return value
    warn(`${name} is ignored, because it is not ${expected}.`)
  }
  return undefined
}

const exporter = (option: string): string[] => [`OTEL_EXPORTER_OTLP_TRACES_${option}`, `OTEL_EXPORTER_OTLP_${option}`]
const text = (...names: string[]): string | undefined => read(names, 'text', String)

function choice(names: string[], choices: string[]): string | undefined {
  return read(names, `one of ${choices.join(', ')}`, (given) => choices.find((one) => one === given.toLowerCase()))
}

function integer(names: string[], least = 0): number | undefined {
  const parse = (given: string): number | undefined =>
    /^\d+$/.test(given) && Number(given) >= least ? Math.min(Number(given), MAX_INTEGER) : undefined
  return read(names, `a whole number of ${least} or more`, parse)
}

/** Zero means no limit. */
function timeout(names: string[]): number | undefined {
  const ms = integer(names)
  return ms === 0 ? MAX_INTEGER : ms
}

function pairs(names: string[]): Record<string, string> {
  const parse = (list: string): Record<string, string> | undefined => {
    const entries = list.split(',').flatMap((pair) => (pair.trim() ? [pair.split(/=(.*)/s, 2)] : []))
    if (entries.some(([key, value]) => !key?.trim() || value === undefined)) return undefined
    try {
      return Object.fromEntries(entries.map((entry) => entry.map((part) => decodeURIComponent(part.trim()))))
    } catch {
      return undefined
    }
  }
  return read(names, 'a list of percent-encoded key=value pairs', parse) ?? {}
}

function file(option: string): Buffer | undefined {
  const path = text(...exporter(option))
  try {
    return path === undefined ? undefined : readFileSync(path)
  } catch (error) {
    return void warn(`The file in ${exporter(option).join(' or ')} is ignored: ${messageOf(error)}`)
  }
}

export function isExportDisabled(): boolean {
  const isSdkDisabled = choice(['OTEL_SDK_DISABLED'], ['true', 'false']) === 'true'
  return isSdkDisabled || text('OTEL_TRACES_EXPORTER')?.toLowerCase() === 'none'
}

export function endpoint(): string | undefined {
  const base = text('OTEL_EXPORTER_OTLP_ENDPOINT')
  return text('OTEL_EXPORTER_OTLP_TRACES_ENDPOINT') ?? (base && `${base.replace(/\/$/, '')}/v1/traces`)
}

export const resourceAttributes = (): Record<string, string> => pairs(['OTEL_RESOURCE_ATTRIBUTES'])
export const serviceName = (): string | undefined => text('OTEL_SERVICE_NAME') ?? resourceAttributes()['service.name']
export const timeoutMs = (): number | undefined => timeout(exporter('TIMEOUT'))

interface Connection {
  headers: Record<string, string>
  compression: string | undefined
  tls: Partial<Record<'ca' | 'cert' | 'key', Buffer | undefined>>
}

/** The variables describe one receiver. Another gets neither its headers nor its certificates. */
export function connectionTo(url: string): Connection {
  const named = endpoint()
  const isMeant = URL.parse(named ?? DEFAULT_ENDPOINT)?.href === new URL(url).href
  if (isMeant && choice(exporter('PROTOCOL'), ['grpc', 'http/protobuf', 'http/json']) === 'grpc') {
    warn("Sluice exports JSON over HTTP, and not gRPC. Set telemetry.otlp.url to the receiver's HTTP address.")
  }
  const hasTls = isMeant || named === undefined
  return {
    headers: isMeant ? pairs(exporter('HEADERS')) : {},
    compression: choice(exporter('COMPRESSION'), ['gzip', 'none']),
    tls: hasTls ? { ca: file('CERTIFICATE'), cert: file('CLIENT_CERTIFICATE'), key: file('CLIENT_KEY') } : {},
  }
}

/** The share of traces to export. Every trace starts here, so a parent-based sampler is the same as its root sampler. */
export function sampleRatio(): number {
  const sampler = choice(['OTEL_TRACES_SAMPLER'], SAMPLERS)
  if (!sampler?.endsWith('traceidratio')) return sampler?.endsWith('always_off') ? 0 : 1
  const parse = (given: string): number | undefined => (Number(given) >= 0 && Number(given) <= 1 ? +given : undefined)
  return read(['OTEL_TRACES_SAMPLER_ARG'], 'a number from 0 to 1', parse) ?? 1
}

export function batching(): Record<
  'maxQueueSize' | 'maxExportBatchSize' | 'scheduledDelayMillis' | 'exportTimeoutMillis',
  number
> {
  return {
    maxQueueSize: integer(['OTEL_BSP_MAX_QUEUE_SIZE'], 1) ?? 8192,
    maxExportBatchSize: integer(['OTEL_BSP_MAX_EXPORT_BATCH_SIZE'], 1) ?? 512,
    scheduledDelayMillis: integer(['OTEL_BSP_SCHEDULE_DELAY']) ?? 1000,
    exportTimeoutMillis: timeout(['OTEL_BSP_EXPORT_TIMEOUT']) ?? 30_000,
  }
}

export function spanLimits(): Record<string, number | undefined> {
  const attribute = (limit: string): number | undefined =>
    integer([`OTEL_SPAN_ATTRIBUTE_${limit}_LIMIT`, `OTEL_ATTRIBUTE_${limit}_LIMIT`])
  return {
    attributeCountLimit: attribute('COUNT'),
    attributeValueLengthLimit: attribute('VALUE_LENGTH'),
    linkCountLimit: integer(['OTEL_SPAN_LINK_COUNT_LIMIT']),
  }
}
