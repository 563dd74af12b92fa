import { hostname } from 'node:os'
import { SluiceError } from '@sluice/core'

const quote = (id: string): string => JSON.stringify(id.slice(0, 256))

/** How a holder is named to those who find its session taken. */
export function describeThisProcess(): string {
  return `process ${process.pid} on ${hostname()}`
}

export function sessionNotFound(id: string): SluiceError {
  return new SluiceError(
    `There is no session ${quote(id)}. Check the id, and that this is the store it was saved in.`,
    'SESSION_NOT_FOUND',
  )
}

export function sessionHeld(id: string, holder: string): SluiceError {
  return new SluiceError(`Session ${quote(id)} is held by ${holder}. Wait for it to finish.`, 'SESSION_HELD')
}

export function sessionExists(id: string): SluiceError {
  return new SluiceError(`Session ${quote(id)} already exists. Open it, or choose another id.`, 'SESSION_EXISTS')
}

export function sessionLost(id: string): SluiceError {
  return new SluiceError(
    `Session ${quote(id)} was taken over or removed, so this process can no longer write to it.`,
    'SESSION_LOST',
  )
}

export function sessionClosed(id: string): SluiceError {
  return new SluiceError(`Session ${quote(id)} is closed. Open it again to write to it.`, 'SESSION_CLOSED')
}

export function sessionDamaged(id: string): SluiceError {
  return new SluiceError(
    `The stored record of session ${quote(id)} is damaged. Restore the store from a backup, or prune the session.`,
    'STORE_FAILED',
  )
}

export function storeFailed(place: string, problem: string, remedy: string, options?: ErrorOptions): SluiceError {
  return new SluiceError(`The session store at ${place} ${problem}. ${remedy}`, 'STORE_FAILED', options)
}

export function newerStore(place: string, found: number, known: number): SluiceError {
  const problem = `was written by a newer Sluice (its format is ${found}, and this one knows up to ${known})`
  return storeFailed(place, problem, 'Upgrade Sluice, or use another store.')
}
