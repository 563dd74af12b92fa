import type { Tool } from './tool.ts'

/** A saved program. Calling one changes nothing by itself: each call that it makes passes the gate as its caller's. */
export interface ProgramTool extends Tool {
  readonly savedSource: string
}

export function isProgram(tool: Tool | undefined): tool is ProgramTool {
  return tool !== undefined && 'savedSource' in tool
}
