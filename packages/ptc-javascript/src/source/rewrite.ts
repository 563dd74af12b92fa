import type { Program } from 'acorn'
import type { Edits } from './edits.ts'
import type { MappedText } from './mapped-text.ts'
import type { Names } from './names.ts'

/** What every pass works on: a parsed JavaScript program, and the edits to it so far. */
export interface Rewrite {
  source: MappedText
  program: Program
  edits: Edits
  names: Names
}
