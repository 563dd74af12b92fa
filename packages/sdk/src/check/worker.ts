import { parentPort } from 'node:worker_threads'
import { messageOf } from '@sluice/core/internal'
import { findMistakes, type Mistake } from './mistakes.ts'

export interface CheckRequest {
  id: number
  code: string
  /** As JSON text, because a schema may be too deep to clone. */
  tools: string
}

export type CheckAnswer = { id: number; mistakes: Mistake[] } | { id: number; failure: string }

parentPort?.on('message', ({ id, code, tools }: CheckRequest) => {
  let answer: CheckAnswer
  try {
    answer = { id, mistakes: findMistakes(code, JSON.parse(tools)) }
  } catch (error) {
    answer = { id, failure: messageOf(error) }
  }
  parentPort?.postMessage(answer)
})
