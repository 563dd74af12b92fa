import type { VNode } from 'preact'
import { useEffect, useLayoutEffect, useState } from 'preact/hooks'
import { post } from '../lib/client.ts'

/** A click that was meant for what stood here a moment ago must not act on this. */
const ARMING_MS = 600

export interface ButtonAttributes {
  class?: string | undefined
  'aria-label'?: string
}

interface Actions {
  button(label: string, path: string, body: object, attributes?: ButtonAttributes): VNode
  /** Why the server refused the last click. */
  refusal: string | undefined
}

/** Buttons that post to the server. `shown` changes whenever they may have moved on the screen, or mean something else. */
export function useActions(shown: string): Actions {
  const [isArmed, setArmed] = useState(false)
  const [isSending, setSending] = useState(false)
  const [refusal, setRefusal] = useState<string>()
  useLayoutEffect(() => setArmed(false), [shown])
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS)
    return () => clearTimeout(timer)
  }, [shown])

  const isReady = isArmed && !isSending
  const button: Actions['button'] = (label, path, body, attributes) => {
    const send = (): void => {
      if (!isReady) return
      setSending(true)
      setRefusal(undefined)
      post(path, body)
        .catch((error: Error) => setRefusal(error.message))
        .finally(() => setSending(false))
    }
    return (
      <button type="button" {...attributes} aria-disabled={!isReady} onClick={send}>
        {label}
      </button>
    )
  }
  return { button, refusal }
}
