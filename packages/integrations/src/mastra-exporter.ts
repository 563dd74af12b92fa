/** The installed adapter's hook, if there is one. */
export const mastraListeners = new Set<(event: never) => void>()

interface MastraExporter {
  name: string
  exportTracingEvent(event: unknown): Promise<void>
  flush(): Promise<void>
  shutdown(): Promise<void>
}

/** Mastra has no global hook, so this goes into its list of exporters. It is quiet unless Mastra is instrumented. */
export function mastraExporter(): MastraExporter {
  return {
    name: 'sluice',
    async exportTracingEvent(event) {
      for (const listener of mastraListeners) listener(event as never)
    },
    async flush() {},
    async shutdown() {},
  }
}
