import { type SandboxMode, SluiceError } from '@sluice/core'
import { SANDBOX_MODES } from '@sluice/core/internal'
import type { Session, SessionEvent } from '@sluice/session'

const followed = new WeakMap<Session, { mode?: SandboxMode }>()

/** The mode that a session has set for itself. Its log is read once, and followed from then on. */
export function sessionMode(session: Session): SandboxMode | undefined {
  const known = followed.get(session)
  if (known) return known.mode
  const state: { mode?: SandboxMode } = {}
  const note = ({ type, data }: SessionEvent): void => {
    // A stored log may come from a version that has other modes.
    if (type === 'sandbox/mode') state.mode = SANDBOX_MODES.includes(data.mode) ? data.mode : 'read-only'
  }
  session.snapshotEvents().forEach(note)
  session.subscribe(note)
  followed.set(session, state)
  return state.mode
}

/** Changes a session's mode, for what starts from now on. A change cancels the session's open questions. */
export function setSandboxMode(session: Session, mode: SandboxMode): void {
  if (!SANDBOX_MODES.includes(mode)) {
    throw new SluiceError(`${mode} is not a sandbox mode. Use one of ${SANDBOX_MODES.join(', ')}.`, 'INVALID_INPUT')
  }
  if (sessionMode(session) !== mode) session.append('sandbox/mode', { mode })
}
