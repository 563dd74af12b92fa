// An engine's own process loads this too, so it must not load cordis or zod.
export { CpuBudget, cpuMsOf } from './cpu-budget.ts'
export { encodeFrame, FrameReader, REPLY_FD } from './frames.ts'
export { DEFAULT_ENGINE_LIMITS, type EngineLimits } from './limits.ts'
export { createSpinBudgets, type SpinBudget, StayAwake } from './spin.ts'
