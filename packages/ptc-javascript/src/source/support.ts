/** What the guest bridge passes to a prepared program. */
export interface ProgramSupport {
  /** Tracks the promise of an async function, so that an unhandled rejection is noticed. Returns the same promise. */
  watch<T>(promise: Promise<T>): Promise<T>
  /** Given the `tools` object, returns its twin on which a wrong name throws. Anything else comes back as it is. */
  callee(value: unknown, site: number): unknown
  /** Throws the error that says there are no imports. */
  refuse(specifier: unknown): never
  /** In a dry run, hear of each value that is tested and of what each `+` gives. Both return the value. */
  tested<T>(value: T): T
  summed<T>(value: T): T
  /** The guest's global object. In the repl format, top-level declarations are its properties. */
  readonly state: Record<string, unknown>
}
