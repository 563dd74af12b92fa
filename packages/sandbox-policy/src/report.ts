import type { SandboxReport } from '@sluice/core'

const DENIAL =
  /read-only file system|permission denied|operation not permitted|resource busy|network is unreachable|connection refused|could(n't| not) (connect to|resolve)|failure in name resolution|\b(EROFS|EACCES|EPERM|EBUSY|ENETUNREACH|ECONNREFUSED|EAI_AGAIN)\b/i

/** Whether error text suggests that the sandbox refused something. It is a guess: the kernel does not say. */
export function looksDenied(text: string): boolean {
  return DENIAL.test(text)
}

/** The note for the model, if there is anything to say. */
export function describeSandbox({ mode, denied, enforcement }: SandboxReport): string | undefined {
  const notes: string[] = []
  if (denied) {
    notes.push(
      `The ${mode} sandbox seems to have denied an operation.`,
      'Earlier effects may stand, so check them before you try again.',
      mode === 'danger-full-access'
        ? "No mode opens the network or Sluice's own files."
        : 'If the task needs more file access, ask with sandbox_permissions and a justification. No mode opens the network.',
    )
  }
  if (enforcement === 'partial') notes.push(`Enforcement of the ${mode} sandbox is partial here.`)
  return notes.join(' ') || undefined
}
