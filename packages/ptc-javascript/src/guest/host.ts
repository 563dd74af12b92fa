/** All that an engine gives its guest. Only text goes in and out. */
export interface GuestHost {
  /** Sends a log entry at once, so that it survives a guest that is killed in mid-step. */
  log(json: string): void
  /** Sends a partial `StepOutput`. */
  send(json: string): void
  /** Asks a pure helper: `[name, ...args]` gives `[true, value]` or `[false, errorName, message]`. */
  ask(json: string): string
  /** Evaluates a script in the guest itself, under a name that its stack frames will show. */
  evaluate(sourceJson: string, name: string): unknown
}

/** One step is `receive`, then the engine runs every pending job, then `collect`. */
export interface Guest {
  receive(input: string): void
  collect(): string
}

export const PROGRAM_FILE = 'program.js'
