import type { FetchLike } from '@modelcontextprotocol/client'
import { MAX_MESSAGE_BYTES, MESSAGE_TOO_LARGE } from './link.ts'

const EVENT_ENDS = ['\n\n', '\r\n\r\n', '\r\r']

/** A `fetch` that cuts off a body, or one event of a stream, that passes the size limit. */
export function boundedFetch(onTooLarge: () => void): FetchLike {
  return async (url, init) => {
    const response = await fetch(url, init)
    if (!response.body) return response
    const isStream = response.headers.get('content-type')?.toLowerCase().startsWith('text/event-stream')
    let bytes = 0
    let recent = Buffer.alloc(0)

    const limit = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller): void {
        bytes += chunk.length
        if (bytes > MAX_MESSAGE_BYTES) {
          onTooLarge()
          throw new Error(MESSAGE_TOO_LARGE)
        }
        if (isStream) {
          // An event's end may straddle two chunks.
          recent = Buffer.concat([recent.subarray(-3), chunk])
          if (EVENT_ENDS.some((end) => recent.includes(end))) bytes = 0
        }
        controller.enqueue(chunk)
      },
    })
    return new Response(response.body.pipeThrough(limit), response)
  }
}
