import assert from 'node:assert/strict'
import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { after, test } from 'node:test'
import { AccessError, BadRequestError, Mcpd, NotFoundError, NotImplementedError, UnavailableError } from '../dist/index.js'
import { startServer } from './server.mjs'
import { span } from './spans.mjs'

const apiKey = 'key-for-the-tests'
const server = await startServer('--admin-key', apiKey, '--disable-plugin', 'standard-scorers')
after(server.stop)

const client = (project, options) => new Mcpd({ endpoint: server.url, apiKey, project, ...options })

const refusal = (type, fields) => (error) => {
  assert.ok(error instanceof type, error)
  for (const [name, value] of Object.entries(fields)) assert.equal(error[name], value)
  return true
}

test('fields are camelCase, while users’ own keys and numbers are left alone', async () => {
  const mcpd = client('clés 内部')
  const input = { trace_id: 1, userName: { span_count: [{ is_root: 12345678901234567891n }] }, ['__proto__']: '7n' }
  const sent = span(1, { input, usage: { inputTokens: 9, inputDetails: { cacheWrite5m: 4 } } })
  await mcpd.ingest({ spans: [sent] })
  await mcpd.createScore({
    traceId: sent.traceId,
    scorerId: 'answer_relevance',
    value: 0.5,
    metadata: { judgeModel: 'a', top_k: 2 },
  })
  await mcpd.createFeedback({ traceId: sent.traceId, kind: 'correction', value: { right_answer: 42 } })

  const { trace, spans, scores, feedback } = await mcpd.getTrace(sent.traceId, { include: ['scores', 'feedback'] })
  assert.equal(trace.correlation.project, 'clés 内部')
  assert.deepEqual(trace.scoreSummary, { answer_relevance: 0.5 })
  assert.deepEqual(spans[0].input, input)
  assert.equal(spans[0].usage.inputDetails.cacheWrite5m, 4)
  assert.deepEqual(scores[0].metadata, { judgeModel: 'a', top_k: 2 })
  assert.deepEqual(feedback[0].value, { right_answer: 42 })
})

test('lists are iterated over their pages, exported and deleted from', async () => {
  const mcpd = client('pages')
  const spans = [1, 2, 3, 4, 5].map((n) => span(n, { tags: ['a', 'b'], correlation: { userId: `team/${n}?` } }))
  await mcpd.ingest({ spans })
  const ids = async () => {
    const found = []
    for await (const run of mcpd.iterateTraces({ limit: 2, tags: ['a', 'b'], from: new Date(0), q: undefined }))
      found.push(run.traceId)
    return found
  }
  const sent = spans.map(({ traceId }) => traceId)
  assert.deepEqual(await ids(), sent)
  assert.equal((await (await mcpd.export({ format: 'csv' })).text()).trim().split('\n').length, 6)

  await mcpd.deleteTrace(sent[0])
  assert.equal((await mcpd.eraseSubject('team/2?')).traces, 1)
  assert.deepEqual(await ids(), sent.slice(2))
})

test('follow yields what arrives, resumes from its cursor, and stops when aborted', async () => {
  const mcpd = client('follow')
  const names = ({ value }) => value.traces.map(({ name }) => name)
  await mcpd.ingest({ spans: [span(1, { name: 'first' })] })
  const stop = new AbortController()
  const arrivals = mcpd.follow({ since: '-1h' }, { signal: stop.signal })
  const first = await arrivals.next()
  assert.deepEqual(names(first), ['first'])

  const waiting = arrivals.next()
  await mcpd.ingest({ spans: [span(2, { name: 'second' })] })
  assert.deepEqual(names(await waiting), ['second'])
  assert.deepEqual(names(await mcpd.follow({ cursor: first.value.cursor }).next()), ['second'])

  const last = arrivals.next()
  stop.abort()
  await assert.rejects(last, { name: 'AbortError' })
})

test('refusals are typed, and name the field or the capability', async () => {
  const mcpd = client('errors')
  await assert.rejects(mcpd.listTraces({ from: 'yesterday' }), refusal(BadRequestError, { code: 'bad_parameter', field: 'from' }))
  await assert.rejects(mcpd.listTraces({ statuss: 'error' }), refusal(BadRequestError, { field: 'statuss' }))
  await assert.rejects(mcpd.deleteTrace('..'), refusal(BadRequestError, { field: 'trace_id' }))
  await assert.rejects(mcpd.listTraces({ facet: { topic: 'x' } }), refusal(NotImplementedError, { capability: 'custom_facets' }))
  await assert.rejects(mcpd.getTrace(span(9).traceId), refusal(NotFoundError, { status: 404 }))
  await assert.rejects(client('errors', { apiKey: 'wrong' }).listTraces(), refusal(AccessError, { code: 'unauthorized' }))
})

test('when a reply is lost, only what is safe to repeat is sent again', async (t) => {
  // Between the client and the real server: it cuts the line in place of the next reply.
  let toLose = 0
  const sockets = []
  const line = createServer((socket) => {
    const upstream = connect(new URL(server.url).port, '127.0.0.1')
    sockets.push(socket, upstream)
    socket.on('error', () => upstream.destroy()).pipe(upstream)
    upstream.on('data', (reply) => (toLose-- > 0 ? socket.destroy() : socket.write(reply))).on('error', () => socket.destroy())
  }).listen(0, '127.0.0.1')
  await once(line, 'listening')
  t.after(() => {
    line.close()
    for (const socket of sockets) socket.destroy()
  })
  const mcpd = client('retries', { endpoint: `127.0.0.1:${line.address().port}/` })

  toLose = 1
  await assert.rejects(mcpd.ingest({ spans: [span(1)] }), refusal(UnavailableError, { status: 0 }))
  toLose = 1
  await mcpd.createFeedback({ traceId: span(1).traceId, kind: 'thumbs', value: 'up' })
  toLose = 2
  assert.equal((await mcpd.listFeedback()).feedback.length, 1)
  toLose = 3
  await assert.rejects(mcpd.listFeedback(), UnavailableError)
})
