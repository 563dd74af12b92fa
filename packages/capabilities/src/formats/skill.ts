import { z } from 'zod'
import { decode } from '../files.ts'
import { check, Description, Name, parseYaml, Version } from './common.ts'

const FrontMatter = z.object(
  {
    name: Name,
    description: Description,
    version: Version,
    metadata: z.object({ version: Version }).optional().catch(undefined),
  },
  { error: 'expected front matter with a name and a description' },
)

export interface Skill {
  name: string
  description: string
  version: string | undefined
  instructions: string
}

export function parseSkill(bytes: Uint8Array): Skill {
  const lines = decode(bytes)
    .trimStart()
    .split(/\r\n?|\n/)
  const end = lines.findIndex((line, index) => index > 0 && /^(---|\.\.\.)\s*$/.test(line))
  if (lines[0]?.trimEnd() !== '---' || end < 0) {
    throw new Error('it must start with front matter between two lines of ---, with a name and a description')
  }
  // Text that is copied from a web page has no-break spaces, which YAML does not take for spaces.
  const frontMatter = lines.slice(0, end).map((line) => line.replaceAll('\u00a0', ' '))
  const { name, description, version, metadata } = check(FrontMatter, parseFrontMatter(frontMatter))
  return {
    name,
    description,
    version: version ?? metadata?.version,
    instructions: lines
      .slice(end + 1)
      .join('\n')
      .trim(),
  }
}

/** People write `description: Use when: …` and `argument-hint: [a] [b]`, which are not YAML until they are quoted. */
function parseFrontMatter(lines: string[]): unknown {
  try {
    return parseYaml(lines.join('\n'), 'failsafe')
  } catch {
    const asBlocks = lines.map((line) => line.replace(/^([\w-]+):[ \t]+(?=[^\s"'|>])/, '$1: >-\n '))
    return parseYaml(asBlocks.join('\n'), 'failsafe')
  }
}
