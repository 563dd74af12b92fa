import { z } from 'zod'
import { HostLevel } from './reducer/events.ts'

const Sources = z.array(z.string().min(1), { error: 'expected a list of folders, index files and URLs' })

/** A list of sources, or that list with a level. */
export const CatalogConfig = z.preprocess(
  (value: string | string[] | { sources: string[]; level?: HostLevel }) =>
    typeof value === 'string' || Array.isArray(value) ? { sources: [value].flat() } : value,
  z.strictObject({ sources: Sources, level: HostLevel.default('managing') }),
)
