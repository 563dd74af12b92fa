import { z } from 'zod'
import { check, Description, Version } from './common.ts'

const Variable = z.object({
  value: z.string().optional(),
  default: z.string().optional(),
  isRequired: z.boolean().default(false),
})
const Variables = z.record(z.string(), Variable).default({})

/** An argument, a header or an environment variable. */
const Input = Variable.extend({
  type: z.string().optional(),
  name: z.string().optional(),
  valueHint: z.string().optional(),
  // These only tell an option that takes a value from a flag.
  format: z.unknown().optional(),
  placeholder: z.unknown().optional(),
  choices: z.unknown().optional(),
  isSecret: z.unknown().optional(),
  variables: Variables,
})
export type Input = z.output<typeof Input>
const Inputs = z.array(Input).max(100).default([])

const Package = z.object({
  registryType: z.string(),
  registryBaseUrl: z.string().optional(),
  identifier: z.string(),
  version: z.string().optional(),
  fileSha256: z.string().optional(),
  transport: z.object({ type: z.string() }).default({ type: 'stdio' }),
  packageArguments: Inputs,
  environmentVariables: Inputs,
})
export type Package = z.output<typeof Package>

const Remote = z.object({ type: z.string(), url: z.string(), headers: Inputs, variables: Variables })
export type Remote = z.output<typeof Remote>

/** The MCP registry's `server.json`, as far as Sluice reads it. */
const ServerJson = z
  .object(
    {
      name: z
        .string()
        .max(200)
        .regex(/^([\w.-]+\/)?[A-Za-z0-9][\w.-]*$/, 'expected a name such as com.example/weather'),
      description: Description,
      version: Version,
      packages: z.array(Package).default([]),
      remotes: z.array(Remote).default([]),
    },
    { error: 'expected a server.json object' },
  )
  .refine(({ packages, remotes }) => packages.length + remotes.length > 0, 'expected packages or remotes')
export type ServerJson = z.output<typeof ServerJson>

export const parseServer = (document: unknown): ServerJson => check(ServerJson, document)

/** What its tools are named after. It has no dot, so that no policy rule for another server can match them. */
export function shortName({ name }: ServerJson): string {
  return name.slice(name.indexOf('/') + 1).replaceAll('.', '_')
}
