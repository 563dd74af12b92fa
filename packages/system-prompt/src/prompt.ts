import type { ScopeKey, ToolSchema } from '@sluice/core'

export interface AssembleRequest {
  /** Defaults to the agent. */
  scope?: ScopeKey
  agent?: ScopeKey
  /** From `ctx.tools.resolve`. Without one, the tools are resolved now. */
  toolSet?: object
}

export interface PromptSection {
  name: string
  order: number
  text: string
  /** Keeps `{{name}}` as it is. Set it on any text that a tool or a user wrote. */
  literal?: boolean
}

export interface SectionDefinition extends Omit<PromptSection, 'text'> {
  text: string | ((request: AssembleRequest) => string)
}

export interface Prompt {
  sections: PromptSection[]
  /** The tools to declare to the model. */
  readonly tools: readonly ToolSchema[]
  variables: Record<string, string>
}

/** The prompt's text: its sections in order, with each `{{name}}` filled in. */
export function renderPrompt({ sections, variables }: Pick<Prompt, 'sections' | 'variables'>): string {
  const fill = ({ name: section, text }: PromptSection): string =>
    text.replace(/\{\{(\w+)\}\}/g, (_, name: string) => {
      if (Object.hasOwn(variables, name)) return variables[name] as string
      throw new Error(`Section ${section} uses {{${name}}}, which no variable defines. Define it, or set literal.`)
    })
  return sections
    .map((section) => (section.literal ? section.text : fill(section)))
    .filter((text) => text.trim())
    .join('\n\n')
}
