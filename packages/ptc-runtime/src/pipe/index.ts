// An engine's own process loads this too, so it must not load cordis or zod.
export { encodeFrame, FrameReader, REPLY_FD } from './frames.ts'
export { createPatience, type Patience } from './patience.ts'
export { StayAwake } from './stay-awake.ts'
