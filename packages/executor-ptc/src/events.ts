import type { ContentBlock, ErrorInfo, JsonValue } from '@sluice/core'

/** A call from inside a program, as it reaches the gate. */
export interface DispatchStart {
  rootCallId: string
  parentCallId: string
  /** `PARENT:ptc:N`, from 1. */
  subCallId: string
  name: string
  arguments: JsonValue
}

/** The same call, once it has ended. */
export interface Dispatch extends DispatchStart {
  isError: boolean
  content: ContentBlock[]
  error?: ErrorInfo
  meta?: JsonValue
}

declare module '@sluice/session' {
  interface SessionEvents {
    'tool/ptc-dispatch-start': DispatchStart
    'tool/ptc-dispatch': Dispatch
  }
}

declare module 'cordis' {
  interface Events {
    /** Gives the content to log for a call. The program's value is not affected. */
    'tools/ptc-dispatch-log'(
      entry: Readonly<Dispatch>,
      next: () => Promise<ContentBlock[]>,
    ): ContentBlock[] | Promise<ContentBlock[]>
  }
}
