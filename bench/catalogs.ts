import { readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'

export interface ListedTool {
  name: string
  description?: string
  inputSchema: { properties?: object }
  outputSchema?: object
}

/** Each NAME.json in the folder holds the `tools` of one server's `tools/list`. */
export function readCatalogs(folder: string | undefined): { server: string; tool: ListedTool }[] {
  if (!folder) {
    console.error(`Usage: node bench/${basename(process.argv[1] ?? '')} CATALOG_FOLDER`)
    process.exit(2)
  }
  return readdirSync(folder)
    .filter((file) => file.endsWith('.json'))
    .flatMap((file) => {
      const tools: ListedTool[] = JSON.parse(readFileSync(join(folder, file), 'utf8'))
      return tools.map((tool) => ({ server: basename(file, '.json'), tool }))
    })
}
