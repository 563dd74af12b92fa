// Lists the refunds that wait, or answers one: node manager.ts [approve|deny RUN REQUEST]
import { addToConversation } from './conversations.ts'
import { openDesk } from './desk.ts'

const manager = { id: 'manager', groups: ['managers'] }
const [decision, runId, requestId] = process.argv.slice(2)

await using desk = await openDesk()
const waiting = await desk.pending()

if (decision === 'approve' || decision === 'deny') {
  const run = waiting.find((run) => run.runId === runId)
  if (!run || !requestId) throw new Error('Name a run and its request, as `node manager.ts` lists them.')
  await desk[decision](run.runId, { requestId, by: manager })
  const { text } = await desk.resume(run.runId)
  // The customer's model reads this on its next turn.
  addToConversation(run.user, [{ role: 'user', content: `A manager has answered, and run ${runId} went on:\n${text}` }])
  console.log(text)
} else {
  for (const { runId, user, pending } of waiting) {
    for (const request of pending) console.log(runId, request.id, user, request.name, JSON.stringify(request.arguments))
  }
}
