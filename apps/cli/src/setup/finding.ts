import type { JsonValue, loadConfig, Sluice } from 'sluice'

export interface Outcome {
  /** Only `failed` changes the exit code. */
  status: 'ok' | 'warning' | 'failed'
  message: string
  /** Figures for `--json`. */
  data?: JsonValue
}

export interface Finding extends Outcome {
  name: string
}

/** The user's set-up, running. */
export interface Subject {
  config: ReturnType<typeof loadConfig>
  sluice: Sluice
  warnings: readonly string[]
}
