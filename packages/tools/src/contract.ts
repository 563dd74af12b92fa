import { createRequire } from 'node:module'
import { isDeepStrictEqual } from 'node:util'
import type { JsonSchema, JsonValue, ToolSchema } from '@sluice/core'
import { isJsonObject, messageOf, printable, snapshotJson } from '@sluice/core/internal'
import { withIntegers } from '@sluice/upstream/internal'
import type { Ajv, ErrorObject, Options, ValidateFunction } from 'ajv'
import { z } from 'zod'
import type { Contract } from './tool.ts'

/** The value to go on with, which zod may have filled in or transformed, or what is wrong with it. */
type Checked = { value: unknown; problem?: undefined } | { problem: string }
export type Check = (value: JsonValue) => Checked | Promise<Checked>

const MAX_PROBLEMS = 5

function isZod(contract: Contract): contract is z.ZodType {
  return '_zod' in contract
}

/** The contract as frozen JSON Schema, detached from whatever its author does with the original. */
export function toJsonSchema(contract: Contract, side: 'input' | 'output'): JsonSchema {
  if (!isZod(contract) && Object.keys(contract).includes('~standard')) {
    throw new TypeError('A schema must be from zod 4, or plain JSON Schema. Import `z` from sluice.')
  }
  const schema = isZod(contract) ? fromZod(contract, side) : contract
  try {
    return snapshotJson(schema) as JsonSchema
  } catch {
    // Schemas written by hand often have undefined keys, which mean nothing and which this drops.
    return snapshotJson(JSON.parse(JSON.stringify(schema))) as JsonSchema
  }
}

function fromZod(contract: z.ZodType, side: 'input' | 'output'): object {
  const { $schema: _, ...schema } = z.toJSONSchema(contract, { io: side, unrepresentable: 'any' })
  return schema
}

/** A check that compiles on first use. A schema that does not compile is reported once, and then lets values pass. */
export function createCheck(contract: Contract, schema: JsonSchema, warn: (reason: string) => void): Check {
  if (isZod(contract)) return (value) => checkWithZod(contract, value)
  let validate: ValidateFunction | null | undefined
  return (value) => {
    if (validate === undefined) validate = compile(schema, warn)
    if (!validate || validate(value)) return { value }
    return { problem: listProblems((validate.errors ?? []).slice(0, MAX_PROBLEMS * 4).map(describeAjvError)) }
  }
}

/**
 * The checks for a tool of an outside service. A large integer travels as a string, and counts as the number. A result
 * that breaks the service's own schema is handed over, as it may hold the only record of a write.
 */
export function sourceChecks(
  { name, parameters, output = {} }: ToolSchema,
  checkArguments: Check,
  checkOutput: Check | undefined,
  warn: (message: string) => void,
): { checkArguments: Check; checkOutput: Check | undefined } {
  let hasWarned = false
  return {
    checkArguments(value) {
      const rounded = withIntegers(value, parameters, Number)
      if (rounded === value) return checkArguments(value)
      return Promise.resolve(checkArguments(rounded)).then((checked) => (checked.problem ? checked : { value }))
    },
    checkOutput:
      checkOutput &&
      (async (value) => {
        const problem = !hasWarned && (await checkOutput(withIntegers(value, output, Number))).problem
        if (problem)
          warn(printable(`A result of ${name} differs from its own schema, and is used as it is: ${problem}`))
        hasWarned ||= Boolean(problem)
        return { value }
      }),
  }
}

async function checkWithZod(contract: z.ZodType, input: JsonValue): Promise<Checked> {
  const result = await contract['~standard'].validate(input)
  if (!result.issues) return { value: isDeepStrictEqual(result.value, input) ? input : result.value }
  return { problem: listProblems(result.issues.map(({ path, message }) => at(path?.join('.'), message))) }
}

const AJV_OPTIONS: Options = {
  strict: false,
  allErrors: true,
  // Formats only annotate by default, and a server knows best what it takes for one.
  validateFormats: false,
  validateSchema: false,
  meta: false,
  ownProperties: true,
  logger: false,
  code: { regExp: Object.assign(compilePattern, { code: 'compilePattern' }) },
}

/** Real schemas have escapes such as `\_`, which only a pattern without the unicode flag accepts. */
function compilePattern(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags)
  } catch {
    return new RegExp(pattern)
  }
}

function compile(schema: JsonSchema, warn: (reason: string) => void): ValidateFunction | null {
  const require = createRequire(import.meta.url)
  const dialects = /draft-0\d/.test(String(schema.$schema)) ? ['ajv'] : ['ajv/dist/2020.js', 'ajv']
  let failure: unknown
  // A schema that names no dialect is 2020-12 by rule, but often draft-07 in fact.
  for (const dialect of dialects) {
    try {
      // An instance for each schema, so that `$id`s cannot collide and a removed tool leaves nothing behind.
      const Validator: typeof Ajv = require(dialect)
      return new Validator(AJV_OPTIONS).compile({ ...schema, $async: false })
    } catch (error) {
      failure ??= error
    }
  }
  warn(messageOf(failure))
  return null
}

function describeAjvError({ instancePath, message = 'is not valid', params }: ErrorObject): string {
  const detail = params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValues ?? params.allowedValue
  const path = instancePath.slice(1).replaceAll('/', '.')
  return at(path, detail === undefined ? message : `${message}: ${JSON.stringify(detail)}`)
}

function at(path: string | undefined, message: string): string {
  return path ? `${path}: ${message}` : message
}

function listProblems(problems: string[]): string {
  return [...new Set(problems)].slice(0, MAX_PROBLEMS).join('; ')
}

/** Whoever decides on a call must see the defaults that zod filled in. A part that is no longer JSON is shown as given. */
export function asTheToolGetsThem(given: JsonValue | undefined, checked: unknown): JsonValue {
  try {
    return checked === given ? (given ?? null) : snapshotJson(checked)
  } catch {
    const inner = (key: string | number, item: unknown): JsonValue => asTheToolGetsThem(Object(given)[key], item)
    if (Array.isArray(checked)) return snapshotJson(checked.map((item, index) => inner(index, item)))
    if (!isJsonObject(checked) || checked.constructor !== Object)
      return given ?? (checked instanceof Date ? checked.toJSON() : String(checked))
    const fields = Object.entries(checked).filter(([, item]) => item !== undefined)
    return snapshotJson(Object.fromEntries(fields.map(([key, item]) => [key, inner(key, item)])))
  }
}

/** Whether `whole` is `given` with no more than defaults filled in. */
export function isCompletionOf(given: JsonValue, whole: JsonValue | undefined): boolean {
  if (!isJsonObject(given) || !isJsonObject(whole)) return isDeepStrictEqual(given, whole)
  return Object.entries(given).every(([key, item]) => Object.hasOwn(whole, key) && isCompletionOf(item, whole[key]))
}
