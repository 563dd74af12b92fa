/** The limits that an engine is started with. They are apart from the config's schema, which is slow to load. */
export const DEFAULT_ENGINE_LIMITS = { cpuMs: 30_000, memoryMb: 128, stackKb: 1024, valueBytes: 32 * 2 ** 20 }
export type EngineLimits = typeof DEFAULT_ENGINE_LIMITS
