import { SluiceError } from '@sluice/core'
import { digestOf } from '../digest.ts'
import {
  type Action,
  type Capability,
  type Diagnostic,
  type Pending,
  type State,
  subjectsOf,
  type Work,
} from './state.ts'

export function reject(problem: string): never {
  throw new SluiceError(`The event was rejected: ${problem}.`, 'INVALID_EVENT')
}

/** One event's work in progress, on a copy of the state. */
export class Transition {
  readonly state: State
  readonly actions: Action[] = []
  readonly diagnostics: Diagnostic[] = []

  constructor(before: State) {
    this.state = { ...structuredClone(before), revision: before.revision + 1 }
  }

  issue(work: Work): void {
    const action = { ...work, id: `${this.state.revision}.${this.actions.length}`, digest: digestOf(work) }
    this.state.pending.push(action)
    this.actions.push(action)
  }

  /** Ends a pending action. */
  take(id: string): Pending {
    const action = this.state.pending.find((pending) => pending.id === id) ?? reject(`no action ${id} is pending`)
    this.state.pending = this.state.pending.filter((pending) => pending !== action)
    return action
  }

  note(code: Diagnostic['code'], message: string): void {
    this.diagnostics.push({ code, message })
  }

  capability(id: string): Capability {
    const { capabilities } = this.state
    return (Object.hasOwn(capabilities, id) && capabilities[id]) || reject(`${id} is not in the committed plan`)
  }

  pendingFor(id: string): Pending | undefined {
    return this.state.pending.find((action) => subjectsOf(action).some((subject) => subject.id === id))
  }

  isBlocked(work: Work): boolean {
    return this.state.blocks.includes(digestOf(work))
  }
}
