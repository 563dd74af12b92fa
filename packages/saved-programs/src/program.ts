import { type JsonObject, type JsonValue, SluiceError } from '@sluice/core'
import { isJsonObject } from '@sluice/core/internal'
import type { SavedProgram } from '@sluice/executor-ptc/internal'
import { readExports, SourceError, withArguments } from '@sluice/ptc-javascript/internal'
import { createCheck } from '@sluice/tools/internal'

export const NAME = /^[A-Za-z][\w-]{0,63}$/
export const NAME_RULE = 'a name is up to 64 letters, digits, _ and -, and starts with a letter'
export const MAX_SOURCE_BYTES = 256 * 1024
export const METADATA = ['description', 'parameters']

/** What a program says of itself. Nothing is run. Throws a `SourceError` if it is broken. */
export function readProgram(source: string): Omit<SavedProgram, 'name'> {
  const { hasDefault, constants } = readExports(source, METADATA)
  const refuse = (problem: string, name = ''): never => {
    throw new SourceError(problem, { line: constants.get(name)?.line ?? 1, column: 1 })
  }
  if (!hasDefault) refuse('There is no default export. Write `export default async function (args) { … }`.')
  const { value: description = '' } = constants.get('description') ?? {}
  const { value: parameters = {} } = constants.get('parameters') ?? {}
  if (typeof description !== 'string') return refuse('description must be text.', 'description')
  const problem = findSchemaProblem(parameters)
  if (problem) refuse(`parameters ${problem}`, 'parameters')
  return { description, parameters: { type: 'object', ...(parameters as JsonObject) }, source }
}

export function findSchemaProblem(schema: JsonValue): string | undefined {
  const example = "as in { type: 'object', properties: { id: { type: 'number' } }, required: ['id'] }."
  const isOfObject = (given: JsonObject): boolean =>
    given.type === undefined ? !Object.keys(given).length || 'properties' in given : given.type === 'object'
  if (!isJsonObject(schema) || !isOfObject(schema)) return `must be the JSON Schema of an object, ${example}`
  let problem: string | undefined
  void createCheck(schema, schema, (reason) => (problem = `is not valid JSON Schema: ${reason}.`))({})
  return problem
}

/** For `sluice run --args`: the text to run, once the arguments are known to fit the program's `parameters`. */
export async function programWithArguments(source: string, args: JsonObject): Promise<string> {
  const { parameters } = readProgram(source)
  const { problem } = await createCheck(parameters, parameters, () => {})(args)
  if (problem) throw new SluiceError(`Invalid arguments: ${problem}.`, 'INVALID_ARGS')
  return withArguments(source, args)
}

/** An error's message, after its line if it has one. */
export function explain(error: unknown): string {
  return `${error instanceof SourceError ? `line ${error.line}: ` : ''}${(error as Error).message}`
}
