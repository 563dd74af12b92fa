export const ExitCode = { ok: 0, failed: 1, usage: 2, paused: 3 } as const
