import { z } from 'zod'

const TOOL_NAMES = ['read', 'write', 'edit', 'glob', 'grep', 'shell'] as const

export const MAX_TIMEOUT_MS = 600_000

const timeout = z.number().int().positive().max(MAX_TIMEOUT_MS)

export const WorkspaceToolsConfig = z
  .strictObject({
    tools: z.array(z.enum(TOOL_NAMES)).default([...TOOL_NAMES]),
    /** How long one read, glob or grep may take. */
    searchTimeoutMs: timeout.default(30_000),
    shell: z
      .strictObject({
        timeoutMs: timeout.default(60_000),
        env: z.record(z.string(), z.string()).default({}),
        /** Toolchains that are installed outside the system's folders. */
        readablePaths: z.array(z.string().min(1)).default([]),
      })
      .prefault({}),
  })
  .prefault({})

export type Settings = z.output<typeof WorkspaceToolsConfig>
