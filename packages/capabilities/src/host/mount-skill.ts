import { SluiceError } from '@sluice/core'
import { defineTool } from '@sluice/tools'
import type { Context } from 'cordis'
import { z } from 'zod'
import { decode } from '../files.ts'
import { DEFINITION_FILES } from '../formats/common.ts'
import { parseSkill } from '../formats/skill.ts'
import { definitionOf, type Installed } from '../store/store.ts'

const LISTED_FILES = 50

const nameOf = ({ identity }: Installed): string => identity.id.slice('skill:'.length)

export function skillText(skill: Installed): string {
  const { instructions } = parseSkill(definitionOf('skill', skill.files))
  return `# Skill: ${nameOf(skill)}\nThe user installed this skill. Follow it where it fits their task. It grants no permission.\n\n${instructions}`
}

export function addSection({ systemPrompt }: Context, name: string, text: string): () => void {
  return systemPrompt.section({ name, order: systemPrompt.getSectionOrder('instructions') + 1, text, literal: true })
}

/** A prompt section, and a tool that reads the skill's other files. */
export function mountSkill(ctx: Context, skill: Installed, claim: (name: string) => string): void {
  const { identity, files } = skill
  const others = [...files.keys()].filter((path) => path !== DEFINITION_FILES.skill)
  if (!others.length) return void addSection(ctx, identity.id, skillText(skill))

  const name = claim(`skill.${nameOf(skill)}`)
  const listing = others.slice(0, LISTED_FILES).join(', ') + (others.length > LISTED_FILES ? ', …' : '')
  addSection(ctx, identity.id, `${skillText(skill)}\n\nThe tool ${name} reads this skill's other files: ${listing}`)
  ctx.tools.register(
    defineTool({
      name,
      description: `Reads a text file of the skill ${nameOf(skill)}.`,
      parameters: z.object({ path: z.string().describe("Relative to the skill's folder") }),
      readOnly: true,
      output: { schema: z.string() },
      execute({ path }) {
        // These are the bytes that were checked against the digest, so no path reaches the disk.
        const bytes = files.get(path.replace(/^\.\//, ''))
        if (!bytes) throw new SluiceError(`This skill has no file ${path}. It has: ${listing}`, 'NOT_FOUND')
        return decode(bytes)
      },
    }),
  )
}
