import { SluiceError } from '@sluice/core'
import { digestOf } from '../digest.ts'
import type { Disclosure, Identity, Plan, Row } from '../plan.ts'
import type { HostLevel, Receipt } from './events.ts'

/** What a host is asked to do. It stays pending until its receipt or answer, its failure or its expiry. */
export type Work =
  | { type: 'RequestConsent'; capability: Identity; disclosure: Disclosure; install: string; policy: string }
  | { type: 'InstallCapability'; capability: Identity; disclosure: Disclosure }
  | { type: 'ActivateCapability'; capability: Identity }
  | { type: 'PrepareExposure'; capability: Identity; exposure: string }
  | { type: 'PreparePromptContext'; capabilities: Identity[] }
  | { type: 'DeactivateCapability'; capability: Identity }
  | { type: 'UninstallCapability'; capability: Identity }

/** Its digest is that of its work, so it is the same each time that work is asked for. */
export type Pending<Type = Work['type']> = Extract<Work, { type: Type }> & { id: string; digest: string }
export type Action = Pending | { type: 'PresentBundle'; plan: Plan }

export interface Diagnostic {
  code: 'planner-failed' | 'consent-denied' | 'blocked' | 'action-failed' | 'action-expired' | 'restored'
  message: string
}

export interface Lease {
  owner: string
  exposure: string
}

export interface Capability {
  /** What the plan asks for. A capability that has left the plan has none, and goes once its host has let go of it. */
  wanted?: Row
  installed?: Identity
  /** The digests of the action and the receipt that installed it, if that happened in this log. */
  lineage?: { action: string; receipt: string }
  active?: Identity
  leases: Lease[]
  /** Each agent's view of it, in the order in which they asked. */
  exposures: { name: string; status: 'requested' | 'prepared' | 'submitted' }[]
  prepared?: NonNullable<Receipt['prompt']>
  /** What comes back if this one fails to activate. */
  replaces?: { row: Row; leases: Lease[] }
  isToBeRemoved?: true
  /** Its last action came to nothing. It gets no other until there is a new plan or lease. */
  isHalted?: true
}

export interface Evidence {
  successes: number
  failures: number
}

export interface State {
  scope: string
  revision: number
  /** Absent outside a session: before it starts, and once it has ended. */
  level?: HostLevel
  plan?: Plan
  advice: Row[]
  capabilities: Record<string, Capability>
  pending: Pending[]
  evidence: Record<string, Evidence>
  /** The digests of the actions that were denied or have failed. */
  blocks: string[]
}

export function initialState(scope: string): State {
  return { scope, revision: 0, advice: [], capabilities: {}, pending: [], evidence: {}, blocks: [] }
}

export function subjectsOf(work: Work): Identity[] {
  return work.type === 'PreparePromptContext' ? work.capabilities : [work.capability]
}

export function openQuestion({ pending }: State): Pending<'RequestConsent'> | undefined {
  return pending.find((action) => action.type === 'RequestConsent')
}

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
