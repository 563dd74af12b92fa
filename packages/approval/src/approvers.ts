import type { UserInput } from '@sluice/session'

/** The groups that a rule names. One member of any of them may answer. */
export type Groups = readonly string[]

/**
 * Whether `by` may answer a request that `asker` made. If it names no approvers, that is up to whoever calls.
 * Only ids are compared, so the asker cannot answer through another way of signing in.
 */
export function mayAnswer(
  { approvers }: { approvers?: Groups | undefined },
  asker: Pick<UserInput, 'id'>,
  by: UserInput | undefined,
): boolean {
  return !approvers || (by !== undefined && by.id !== asker.id && approvers.some((group) => by.groups?.includes(group)))
}

/** Whom to ask next, if anyone. The narrowest rule comes first, because its approval may do for the others too. */
export function nextApprovers(required: readonly Groups[] = [], met: readonly Groups[] = []): string[] | undefined {
  const isMet = (groups: Groups): boolean => met.some((given) => given.every((group) => groups.includes(group)))
  return required
    .filter((groups) => !isMet(groups))
    .toSorted((a, b) => a.length - b.length)[0]
    ?.slice()
}

export function describeApprovers(groups: Groups): string {
  return `a member of ${new Intl.ListFormat('en', { type: 'disjunction' }).format(groups)}`
}
