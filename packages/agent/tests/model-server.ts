import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/**
 * A model on loopback that follows a script, in the wire format that the request's path asks for.
 * A reply is `{ text, calls: [[name, arguments, id?]], reasoning, finish, inputTokens }`, or a fault:
 * `{ status, message or body, headers }`, or `end: 'early' | 'reset' | 'never'` after its content. A string is text, and a
 * function gets the request and returns a reply.
 */
export async function startModelServer(script = []) {
  const requests = []
  const server = createServer(async (incoming, response) => {
    const body = await json(incoming)
    const format = FORMATS[incoming.url.split('/').at(-1)]
    const request = { body, headers: incoming.headers, isOpen: true, ...format.read(body) }
    response.on('close', () => (request.isOpen = false))
    const number = requests.push(request)
    const next = script.shift() ?? { status: 400, message: 'The script has ended.' }
    const given = typeof next === 'function' ? await next(request) : next
    const reply = typeof given === 'string' ? { text: given } : given

    if (reply.status) {
      response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers })
      return response.end(
        JSON.stringify(reply.body ?? { type: 'error', error: { type: 'error', message: reply.message } }),
      )
    }
    const calls = (reply.calls ?? []).map(([name, args = {}, id], index) => ({
      id: id ?? `call_${number}_${index}`,
      name,
      args: typeof args === 'string' ? args : JSON.stringify(args),
    }))
    const { content, ending } = format.write({ inputTokens: 10, ...reply, calls })
    const events = [...content, ...(reply.end ? [] : ending)]
    const wire = events.map(
      (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
    )
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.write(wire.join(''), () => {
      if (reply.end === 'reset') response.destroy()
      else if (reply.end !== 'never') response.end()
    })
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  const close = () => void server.close().closeAllConnections()
  return { baseURL: `http://127.0.0.1:${server.address().port}/v1`, requests, script, close }
}

const halves = (text = '') => (text ? [text.slice(0, text.length >> 1), text.slice(text.length >> 1)] : [])
const textIn = (content) => (typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('\n'))

/** `read` gives `system`, the `tools` that may be called, what the user's side `said`, and the `results` of calls. */
const FORMATS = {
  completions: {
    read: ({ messages, tools = [], tool_choice }) => ({
      system: messages[0].content,
      tools: tool_choice === 'none' ? [] : tools.map((tool) => tool.function.name),
      said: messages.filter(({ role }) => role === 'user').map(({ content }) => textIn(content)),
      results: messages.filter(({ role }) => role === 'tool').map(({ content }) => content),
    }),
    write({ text, calls, finish, inputTokens }) {
      const chunk = (delta, finish_reason = null) => ({ id: 'r', choices: [{ index: 0, delta, finish_reason }] })
      const call = ({ id, name, args }, index) => [
        chunk({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] }),
        ...halves(args).map((part) => chunk({ tool_calls: [{ index, function: { arguments: part } }] })),
      ]
      const reason = { length: 'length', filter: 'content_filter' }[finish] ?? (calls.length ? 'tool_calls' : 'stop')
      return {
        content: [
          chunk({ role: 'assistant' }),
          ...halves(text).map((content) => chunk({ content })),
          ...calls.flatMap(call),
        ],
        ending: [chunk({}, reason), { choices: [], usage: { prompt_tokens: inputTokens, completion_tokens: 5 } }],
      }
    },
  },

  messages: {
    read: ({ system, messages, tools = [], tool_choice }) => ({
      system: textIn(system),
      tools: tool_choice?.type === 'none' ? [] : tools.map(({ name }) => name),
      said: messages.flatMap(({ role, content }) => (role === 'user' && textIn(content).trim()) || []),
      results: messages.flatMap(({ content }) => content.flatMap((part) => (part.tool_use_id ? part.content : []))),
    }),
    write({ text, reasoning, calls, finish, inputTokens }) {
      const blocks = [
        reasoning && [
          { type: 'thinking', thinking: '' },
          { type: 'thinking_delta', thinking: reasoning },
          { type: 'signature_delta', signature: `signed ${reasoning}` },
        ],
        text && [{ type: 'text', text: '' }, ...halves(text).map((part) => ({ type: 'text_delta', text: part }))],
        ...calls.map(({ id, name, args }) => [
          { type: 'tool_use', id, name, input: {} },
          ...halves(args).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
        ]),
      ]
      const stop_reason =
        { length: 'max_tokens', filter: 'refusal', full: 'model_context_window_exceeded' }[finish] ??
        (calls.length ? 'tool_use' : 'end_turn')
      return {
        content: [
          { type: 'message_start', message: { id: 'r', role: 'assistant', usage: { input_tokens: inputTokens } } },
          ...blocks
            .filter(Boolean)
            .flatMap(([content_block, ...deltas], index) => [
              { type: 'content_block_start', index, content_block },
              ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
              { type: 'content_block_stop', index },
            ]),
        ],
        ending: [
          { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 5 } },
          { type: 'message_stop' },
        ],
      }
    },
  },

  responses: {
    read: ({ input, tools = [], tool_choice }) => ({
      system: textIn(input[0].content),
      tools: tool_choice === 'none' ? [] : tools.map(({ name }) => name),
      said: input.filter(({ role }) => role === 'user').map(({ content }) => textIn(content)),
      results: input.filter(({ type }) => type === 'function_call_output').map(({ output }) => output),
    }),
    write({ text, reasoning, calls, finish, inputTokens }) {
      const items = [
        reasoning && { type: 'reasoning', id: 'rs', encrypted_content: `signed ${reasoning}` },
        text && { type: 'message', id: 'msg' },
        ...calls.map(({ id, name, args }) => {
          return { type: 'function_call', id: `fc_${id}`, call_id: id, name, arguments: args, status: 'completed' }
        }),
      ]
      const deltas = (output_index) =>
        halves(text).map((delta) => ({ type: 'response.output_text.delta', item_id: 'msg', output_index, delta }))
      const reason = { length: 'max_output_tokens', filter: 'content_filter' }[finish]
      const response = {
        usage: { input_tokens: inputTokens, output_tokens: 5 },
        incomplete_details: reason && { reason },
      }
      return {
        content: [
          { type: 'response.created', response: { id: 'r', created_at: 0, model: 'scripted' } },
          ...items
            .filter(Boolean)
            .flatMap((item, output_index) => [
              { type: 'response.output_item.added', output_index, item },
              ...(item.type === 'message' ? deltas(output_index) : []),
              { type: 'response.output_item.done', output_index, item },
            ]),
        ],
        ending: [{ type: reason ? 'response.incomplete' : 'response.completed', response }],
      }
    },
  },
}
