import { identityOf, type Plan, type Row } from '../plan.ts'
import type { Capability } from './state.ts'
import { reject, type Transition } from './transition.ts'

/** Makes a ready or abstained plan the committed one, and presents it. */
export function commitPlan(next: Transition, plan: Plan): void {
  const { state } = next
  for (const row of plan.capabilities) refuseSwappedContent(next, row)
  state.plan = plan
  state.advice = plan.capabilities.filter(({ actionability }) => actionability === 'manual')
  next.actions.push({ type: 'PresentBundle', plan })

  if (state.level === 'managing') {
    adopt(
      next,
      plan.capabilities.filter(({ actionability }) => actionability !== 'manual'),
    )
  } else if (state.level === 'prompt-context-activate') {
    const rows = plan.capabilities.filter(({ actionability }) => actionability === 'load')
    state.capabilities = {}
    // A new context takes the place of one that is still on its way.
    state.pending = []
    adopt(next, rows)
    if (rows.length) next.issue({ type: 'PreparePromptContext', capabilities: rows.map(identityOf) })
  }
}

function refuseSwappedContent(next: Transition, { id, content }: Row): void {
  const pending = next.pendingFor(id)
  const running = pending?.type === 'ActivateCapability' ? pending.capability : next.state.capabilities[id]?.active
  if (running && running.content !== content) reject(`${id} is active, and the plan gives it different content`)
}

function adopt({ state: { capabilities } }: Transition, rows: Row[]): void {
  const displaced: NonNullable<Capability['replaces']>[] = []
  for (const [id, capability] of Object.entries(capabilities)) {
    delete capability.isHalted
    delete capability.replaces
    if (rows.some((row) => row.id === id)) continue
    const { wanted, active, leases } = capability
    if (wanted && active && leases.length) displaced.push({ row: wanted, leases })
    delete capability.wanted
    capability.leases = []
  }

  for (const row of rows) {
    const capability = (capabilities[row.id] ??= { leases: [], exposures: [] })
    capability.wanted = row
    if (capability.active) continue
    // The planner has just looked at the disk, so its word on what is present is the latest.
    if (row.actionability === 'install' || capability.installed?.content !== row.content) {
      delete capability.installed
      delete capability.lineage
    }
    if (row.actionability === 'load') capability.installed ??= identityOf(row)
    const index = displaced.findIndex((old) => old.row.kind === row.kind)
    if (index >= 0) capability.replaces = displaced.splice(index, 1)[0]
  }
}
