import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { describe, expect, it } from 'vitest'
import { agent, RunTracker, startTracing, TelemetryConfig } from '../src/index.ts'
import { connectionTo } from '../src/sinks/otel-variables.ts'
import { attributesOf, readTrace, setEnv, startReceiver, tempFile, warnings } from './harness.ts'

function work() {
  const tracker = new RunTracker()
  return agent('boss', () => {
    tracker.start('tool_use', 'k', { tool_name: 'add', input: 'private input' })
    tracker.end('k', { output: 'private output', error: 'private error' })
    return 'finished'
  })
}

it.each([
  ['ends', '', 2],
  ['calls process.exit', 'process.exit()', 0],
])('cancels open agents, children first, and flushes when the process %s', async (_, ending, spanCount) => {
  const [file, { url, spans }] = [tempFile(), await startReceiver()]
  const script = `
    import { agent, startTracing } from '${new URL('../src/index.ts', import.meta.url)}'
    await startTracing(${JSON.stringify({ file, otlp: { url } })})
    agent('parent', () => agent('child', () => new Promise(() => {})))
    ${ending}`
  await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script])
  const ends = readTrace(file).slice(2)
  expect(ends.map((event) => `${event.agent_id} ${event.status}`)).toEqual(['child cancelled', 'parent cancelled'])
  expect(spans).toHaveLength(spanCount)
})

it.each([false, true])('puts content into spans only by opt-in: %s', async (content) => {
  const { url, spans, headers } = await startReceiver()
  const tracing = await startTracing({ otlp: { url, content, headers: { 'x-key': 'k' } } })
  work()
  await tracing.close()
  expect(JSON.stringify(spans).match(/private/g)?.length ?? 0).toBe(content ? 3 : 0)
  expect([spans[0].status.code, headers[0]['x-key']]).toEqual([2, 'k'])
})

it.each([
  ['refuses', (response) => response.writeHead(401).end('secret')],
  ['hangs up', (response) => response.destroy()],
  ['never answers', () => {}],
])('warns once, without secrets, of a receiver that %s', async (_, answer) => {
  const [told, { url }] = [[], await startReceiver(answer)]
  const otlp = { url: `${url}?token=secret`, headers: { authorization: 'secret' }, timeoutMs: 200 }
  const tracing = await startTracing({ otlp, onWarning: (message) => told.push(message) })
  for (let run = 0; run < 5000; run++) work()
  await tracing.close()
  expect(told).toEqual([expect.stringContaining('are being lost')])
  expect(told[0]).not.toContain('secret')
})

it('warns once of a file that cannot be written', async () => {
  const [told, file] = [[], tempFile()]
  writeFileSync(file, '')
  await using _ = await startTracing({ file: `${file}/below`, onWarning: (message) => told.push(message) })
  expect([work(), work(), told]).toEqual(['finished', 'finished', [expect.stringContaining('cannot be written')]])
})

it('with capture off gives no sink any content, whatever otlp.content says', async () => {
  const [file, { url, spans }, heard] = [tempFile(), await startReceiver(), []]
  const sink = { write: (...events) => heard.push(events) }
  const tracing = await startTracing({ file, sink, otlp: { url, content: true }, captureContent: false })
  work()
  await tracing.close()
  expect([spans.length, heard.length]).toEqual([2, 4])
  expect(JSON.stringify([readTrace(file), spans, heard])).not.toContain('private')
})

describe("OpenTelemetry's variables", () => {
  /** `BASE` in a variable stands for the receiver's origin. With `url: undefined`, the variables choose the receiver. */
  async function exported(variables, otlp = {}) {
    const [receiver, file] = [await startReceiver(), tempFile()]
    for (const [name, value] of Object.entries(variables)) {
      setEnv(`OTEL_${name.replace('*', 'EXPORTER_OTLP')}`, value.replace('BASE', new URL(receiver.url).origin))
    }
    const tracing = await startTracing({ file, otlp: { url: receiver.url, ...otlp } })
    work()
    await tracing.close()
    return { ...receiver, events: readTrace(file) }
  }

  it.each([
    ['no receiver is named', {}, undefined],
    ['they name another path', { '*_ENDPOINT': 'BASE/other' }, undefined],
    ['traces go elsewhere', { '*_ENDPOINT': 'BASE', '*_TRACES_ENDPOINT': 'BASE/other' }, undefined],
    ['headers for traces have no receiver', { '*_TRACES_HEADERS': 'x-key=traces' }, undefined],
    ['they name this receiver', { '*_ENDPOINT': 'BASE/' }, 'a b=='],
    ['there are headers for traces', { '*_ENDPOINT': 'BASE', '*_TRACES_HEADERS': 'x-key=traces' }, 'traces'],
    ['those for traces are empty', { '*_TRACES_ENDPOINT': 'BASE/v1/traces', '*_TRACES_HEADERS': '' }, 'a b=='],
  ])('give headers only to their own receiver, when %s', async (_, variables, key) => {
    const general = { '*_HEADERS': 'x-key = a%20b==,X-Own=theirs' }
    const { headers } = await exported({ ...general, ...variables }, { headers: { 'x-own': 'ours' } })
    expect([headers[0]['x-key'], headers[0]['x-own']]).toEqual([key, 'ours'])
  })

  it.each([
    [{ '*_ENDPOINT': 'BASE/team' }, '/team/v1/traces'],
    [{ '*_ENDPOINT': 'BASE/team', '*_TRACES_ENDPOINT': 'BASE' }, '/'],
  ])('%j give the address that the config leaves out', async (variables, path) => {
    expect((await exported(variables, { url: undefined })).headers[0].path).toBe(path)
  })

  it('are named when there is no address at all', async () => {
    await expect(startTracing({ otlp: {} })).rejects.toThrow('OTEL_EXPORTER_OTLP_ENDPOINT')
  })

  it.each([
    [{}, undefined, 'sluice'],
    [{ RESOURCE_ATTRIBUTES: 'service.name=listed,team=a%2Cb' }, undefined, 'listed'],
    [{ RESOURCE_ATTRIBUTES: 'service.name=listed,team=a%2Cb', SERVICE_NAME: 'named' }, undefined, 'named'],
    [{ SERVICE_NAME: 'named' }, 'sluice', 'sluice'],
  ])('%j with serviceName %s name the service %s', async (variables, serviceName, expected) => {
    const { resources } = await exported(variables, { serviceName })
    expect(resources).toEqual([{ 'service.name': expected, team: variables.RESOURCE_ATTRIBUTES && 'a,b' }])
  })

  it.each([
    [{ SDK_DISABLED: 'TRUE' }, 0, 0],
    [{ SDK_DISABLED: 'false' }, 2, 0],
    [{ SDK_DISABLED: '1' }, 2, 1],
    [{ TRACES_EXPORTER: 'none' }, 0, 0],
    [{ TRACES_SAMPLER: 'parentbased_always_off' }, 0, 0],
    [{ TRACES_SAMPLER: 'traceidratio', TRACES_SAMPLER_ARG: '0' }, 0, 0],
    [{ TRACES_SAMPLER: 'traceidratio', TRACES_SAMPLER_ARG: 'half' }, 2, 1],
    [{ '*_ENDPOINT': 'BASE', '*_HEADERS': 'secret', '*_PROTOCOL': 'grpc' }, 2, 2],
  ])('%j export %i spans with %i warnings, and leave the file alone', async (variables, spanCount, warningCount) => {
    const told = warnings()
    const { spans, events } = await exported(variables)
    expect([spans.length, told.length, events.length]).toEqual([spanCount, warningCount, 4])
    expect(told.join()).not.toContain('secret')
  })

  it('give certificates to no receiver but their own, and set the timeout unless the config does', () => {
    const [file, url] = [tempFile(), 'https://ours.example/v1/traces']
    writeFileSync(file, 'PEM')
    setEnv('OTEL_EXPORTER_OTLP_CLIENT_KEY', file)
    setEnv('OTEL_EXPORTER_OTLP_ENDPOINT', 'https://ours.example')
    expect([`${connectionTo(url).tls.key}`, connectionTo('https://theirs.example/v1/traces').tls]).toEqual(['PEM', {}])
    setEnv('OTEL_EXPORTER_OTLP_TIMEOUT', '10')
    setEnv('OTEL_EXPORTER_OTLP_TRACES_TIMEOUT', '20')
    const timeoutOf = (otlp) => TelemetryConfig.parse({ otlp }).otlp.timeoutMs
    expect([timeoutOf({ url }), timeoutOf({ url, timeoutMs: 30 })]).toEqual([20, 30])
  })

  it('set compression, batches and limits', async () => {
    const limits = { ATTRIBUTE_VALUE_LENGTH_LIMIT: '2', SPAN_ATTRIBUTE_VALUE_LENGTH_LIMIT: '4' }
    const { headers, spans } = await exported({ '*_COMPRESSION': 'gzip', BSP_MAX_EXPORT_BATCH_SIZE: '1', ...limits })
    expect(headers.map((sent) => sent['content-encoding'])).toEqual(['gzip', 'gzip'])
    expect(spans.map((span) => attributesOf(span)['gen_ai.operation.name']).sort()).toEqual(['exec', 'invo'])
  })
})
