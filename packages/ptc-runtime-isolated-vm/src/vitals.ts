/** Indexes of the words that the child's main thread shares with its watchdog. */
export const Vital = {
  /** Rises when a step starts and when it ends, so it is odd while the guest runs. */
  activity: 0,
  isAsleep: 1,
  isWorn: 2,
} as const

export interface WatchdogSettings {
  vitals: Int32Array
  memoryMb: number
  hostPid: number
}
