import { z } from 'zod'

const PathText = z
  .string()
  .min(1)
  .max(4096)
  .refine((text) => !text.includes('\0'), 'must not contain a NUL character')

export const FilePath = PathText.describe('Absolute, or relative to the workspace.')

/** UTF-8 has no way to store half of a surrogate pair. */
export const FileText = z.string().refine((text) => text.isWellFormed(), 'must not contain a lone surrogate')

export const Pattern = PathText.max(1000)
