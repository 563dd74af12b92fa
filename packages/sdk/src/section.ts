import type { Catalog } from '@sluice/tools'
import { describeSources, describeUnavailable, instructionsFor } from '@sluice/tools/internal'
import { renderIndex } from './catalog-index.ts'
import type { Language } from './languages.ts'
import { type ShapeSource, withLearnedTypes } from './learned-sdk.ts'
import { SEARCH_TOOLS } from './search-tool.ts'

const INDEX_CHARS = 2400

export interface SdkSection {
  text: string
  /** False if it only lists names, and the model must search for types. */
  isComplete: boolean
}

/**
 * Declares every tool if that fits in `budget` characters, and else lists their names.
 * Learned shapes take only the room that is left, so they never decide between the two.
 */
export function createSdkSection(
  catalog: Catalog,
  language: Language,
  budget: number,
  warn: (message: string) => void,
  shapes?: ShapeSource,
): SdkSection {
  const { schemas } = catalog
  const notes = describeSources(catalog).reduce((text, note) => `${text}${note}\n\n`, '')
  const leastSize = schemas.reduce((sum, { name, description }) => sum + name.length + description.length, 0)
  const plain = leastSize > budget ? undefined : language.renderSdk(schemas, { warn })
  if (plain && plain.length + notes.length <= budget) {
    const sdk = withLearnedTypes(plain, schemas, language, budget - plain.length - notes.length, shapes)
    // Longer than any fence in a tool's description.
    const fence = '`'.repeat((sdk.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3))
    return {
      isComplete: true,
      text: `${notes}Programs can call these tools:\n\n${fence}${language.tag}\n${sdk}${fence}`,
    }
  }
  const advice = `Programs can call ${schemas.length} tools, too many to declare here. Before you use one, get its call path and types with ${SEARCH_TOOLS} (in a program: ${language.searchCall}). By server:`
  const instructed = [...instructionsFor(catalog, schemas).keys()].join(', ')
  const readFirst =
    instructed && `These servers have instructions, which a search shows and you must read first: ${instructed}.`
  const index = renderIndex(schemas, Math.min(budget, INDEX_CHARS))
  return {
    isComplete: false,
    text: [advice, index, readFirst, ...describeUnavailable(catalog)].filter(Boolean).join('\n'),
  }
}
