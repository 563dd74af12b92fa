import { z } from 'zod'
import { Digest, Identity, Plan } from '../plan.ts'

export const HostLevel = z.enum(['managing', 'prompt-context-activate', 'query-only'])
export type HostLevel = z.infer<typeof HostLevel>

/** A host's word that it has done an action, and to what. */
const Receipt = z.object({
  id: z.string(),
  type: z.string(),
  digest: Digest,
  capabilities: z.array(Identity),
  /** What a `PreparePromptContext` put into the prompt. */
  prompt: z.object({ hash: Digest, size: z.int().min(0) }).optional(),
})
export type Receipt = z.infer<typeof Receipt>

const Decision = z.union([
  z.object({ kind: z.enum(['grant', 'deny']), requestId: z.string(), digest: Digest, policy: Digest }),
  z.object({ kind: z.literal('remove'), capabilityId: z.string() }),
])
export type Decision = z.infer<typeof Decision>

const exposure = z.string().min(1)

const EventBody = z.discriminatedUnion('type', [
  z.object({ type: z.literal('SessionStarted'), level: HostLevel }),
  z.object({ type: z.literal('IntentObserved'), plan: Plan }),
  z.object({ type: z.literal('ReassessmentRequested'), owner: z.string().min(1), exposure, ids: z.array(z.string()) }),
  z.object({ type: z.literal('TurnStarting'), exposure }),
  z.object({ type: z.literal('ProviderSubmissionObserved'), exposure }),
  z.object({ type: z.literal('ToolCallObserved'), capabilityId: z.string(), ok: z.boolean() }),
  z.object({ type: z.literal('UserDecision'), decision: Decision }),
  z.object({ type: z.literal('ActionApplied'), receipt: Receipt }),
  z.object({ type: z.literal('ActionFailed'), actionId: z.string(), reason: z.string() }),
  z.object({ type: z.literal('ActionExpired'), actionId: z.string() }),
  z.object({ type: z.literal('SessionEnded') }),
])
export type EventBody = z.infer<typeof EventBody>

export const CapabilityEvent = z.intersection(EventBody, z.object({ scope: z.string(), revision: z.int() }))
export type CapabilityEvent = z.infer<typeof CapabilityEvent>
