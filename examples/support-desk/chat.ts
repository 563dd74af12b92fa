// One turn of a customer's conversation: node chat.ts CUSTOMER MESSAGE
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { generateText, isStepCount } from 'ai'
import { addToConversation, readConversation } from './conversations.ts'
import { openDesk } from './desk.ts'

const [customer, message] = process.argv.slice(2)
const { MODEL, MODEL_URL, MODEL_KEY } = process.env
if (!customer || !message) throw new Error('Usage: node chat.ts CUSTOMER MESSAGE')
if (!MODEL || !MODEL_URL) throw new Error('Set MODEL, and MODEL_URL to the base of an OpenAI-compatible API.')

await using desk = await openDesk()
const { tools } = await desk.asTool({
  // A real app takes this from its sign-in, and never from the model.
  user: { id: customer, groups: ['customers'] },
  onEvent(event) {
    if (event.type === 'call') console.log(`  ${event.name}: ${event.status}`)
    if (event.type === 'progress') console.log(`  ${event.progress}/${event.total} ${event.message}`)
  },
})

addToConversation(customer, [{ role: 'user', content: message }])
const { text, responseMessages } = await generateText({
  model: createOpenAICompatible({ name: 'model', baseURL: MODEL_URL, apiKey: MODEL_KEY })(MODEL),
  instructions: `You are a shop's support desk. The customer's id is ${customer}.`,
  messages: readConversation(customer),
  tools,
  stopWhen: isStepCount(8),
})
addToConversation(customer, responseMessages)
console.log(text)
