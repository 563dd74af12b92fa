import { isDeepStrictEqual } from 'node:util'
import { type JsonObject, SluiceError } from '@sluice/core'
import { exceedsBytes } from '@sluice/core/internal'
import { readExports, unwrap } from '@sluice/ptc-javascript/internal'
import type { User } from '@sluice/session'
import { LOCAL } from '@sluice/session/internal'
import { defineTool, type Tool } from '@sluice/tools'
import { z } from 'zod'
import type { ProgramFolder } from './folder.ts'
import type { LoadedPrograms } from './loaded.ts'
import { explain, findSchemaProblem, MAX_SOURCE_BYTES, METADATA, NAME, NAME_RULE, readProgram } from './program.ts'

/** Room for the first line, which says who saved the file. */
const SIGNATURE_BYTES = 100

const Arguments = z.strictObject({
  name: z.string().regex(NAME, NAME_RULE),
  description: z.string().min(1).describe('What it does and returns. Search finds it by this.'),
  parameters: z.record(z.string(), z.unknown()).optional().describe('The JSON Schema of its one object of arguments.'),
  code: z.string().describe('As in: export default async function ({ id }) { return tools.a.b({ id }) }'),
})

type Arguments = z.output<typeof Arguments>

export function createSaveTool(folder: ProgramFolder, programsOf: (user: User) => LoadedPrograms): Tool {
  const isTaken = (name: string): string =>
    `a person wrote or edited the program ${name}, so it stays. Choose another name.`
  return defineTool({
    name: 'save_program',
    description:
      'Keeps a TypeScript program for later runs, as the tool programs.NAME. Its calls need approval as usual.',
    // Checked with the arguments, so that nobody is asked about a program that cannot be saved.
    parameters: Arguments.superRefine((args, { addIssue }) => {
      try {
        if (NAME.test(args.name) && folder.authorOf(args.name) === 'person') addIssue(isTaken(args.name))
        else sourceOf(args)
      } catch (error) {
        addIssue(explain(error))
      }
    }),
    idempotent: true,
    output: { schema: z.string() },
    async execute(args, { user = LOCAL }) {
      const { name } = args
      if (!(await programsOf(user).save(name, sourceOf(args))))
        throw new SluiceError(`Nothing was saved: ${isTaken(name)}`, 'NAME_TAKEN')
      return `Saved. From the next run on, it is the tool programs.${name}.`
    },
  })
}

/** The code, after the exports that it does not have already. Throws if that would be a broken file. */
function sourceOf({ description, parameters: schema, code }: Arguments): string {
  const parameters = schema as JsonObject | undefined
  const tooLong = `the program is over ${MAX_SOURCE_BYTES} bytes. Split it.`
  if (exceedsBytes(code, MAX_SOURCE_BYTES)) throw new Error(tooLong)
  const problem = parameters && findSchemaProblem(parameters)
  if (problem) throw new Error(`parameters ${problem}`)
  // First by itself, so that an error has its line in the code as it was sent.
  readProgram(code)

  const { constants } = readExports(code, METADATA)
  const exports = Object.entries({ description, parameters }).flatMap(([name, value]) => {
    const own = constants.get(name)
    if (value === undefined || isDeepStrictEqual(own?.value, value)) return []
    if (own) throw new Error(`the code exports another ${name} than the one given. Leave that export out.`)
    return `export const ${name} = ${JSON.stringify(value, null, 2)};\n`
  })
  const source = `${exports.join('')}\n${unwrap(code).text.trim()}\n`
  if (exceedsBytes(source, MAX_SOURCE_BYTES - SIGNATURE_BYTES)) throw new Error(tooLong)
  try {
    readProgram(source)
  } catch {
    throw new Error(`the code declares ${METADATA.join(' or ')} at its top level. Give that another name.`)
  }
  return source
}
