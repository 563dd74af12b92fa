import type { PendingRequest } from '@sluice/runs'
import { RESUME_RUN } from './arguments.ts'

/** For the model. It must never name a command that answers. */
export function howToResume(runId: string): string {
  return `To continue it, call ${RESUME_RUN} with the runId ${runId}.`
}

/** For the person, on standard error. It has no arguments in it, since those may be secret and clients keep logs. */
export function howToAnswer(runId: string, { id, kind, name }: PendingRequest): string {
  const answer =
    kind === 'in-doubt'
      ? `Choose: sluice resume ${runId} --in-doubt retry|skip|fail`
      : `Answer: sluice approve ${runId} --request ${id} (or sluice deny)`
  return `Run ${runId} waits for your word on ${name}.\n  Look: sluice show ${runId}\n  ${answer}`
}
