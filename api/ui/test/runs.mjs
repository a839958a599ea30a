// The runs that the tests look at.
const now = Date.now()

export const traceId = (n) => String(n).padStart(32, 'a')
export const spanId = (n) => String(n).padStart(16, 'b')

/** A run's spans. The first step is the root, and the others follow one another beneath it. */
export function run(n, { minutesAgo = 0, ...correlation }, root, ...steps) {
  const start = now - minutesAgo * 60_000
  const span = (i, from, to, fields) => ({
    trace_id: traceId(n),
    span_id: spanId(i),
    status: 'ok',
    start_time: new Date(from),
    end_time: new Date(to),
    correlation,
    ...fields,
  })
  let at = start
  const children = steps.map(({ ms = 100, ...fields }, i) => {
    at += ms
    return span(i + 2, at - ms, at, { parent_span_id: spanId(1), kind: 'generic', ...fields })
  })
  return [span(1, start, at + 5, { kind: 'agent_run', ...root }), ...children]
}

export const say = (role, content) => ({ role, content })

export function chat(name, input, output, fields) {
  const usage = { input_tokens: 400, output_tokens: 40 }
  return { name, kind: 'model_generation', model: 'gpt-4o-mini', usage, input, output: [output], ...fields }
}

export const promise = 'Your parcel can’t leave the Leeds depot before Friday, so we will refund the postage.'
export const pixel =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

const system = say('system', 'You answer for Parcelwise. Be brief.')
const ana = { user_id: 'ana', environment: 'production' }

function complaint() {
  const asked = [system, say('user', 'Where is my order? Write to ana@example.org')]
  const call = {
    role: 'assistant',
    tool_calls: [{ id: 'call_1', type: 'function', function: { name: 'track', arguments: '{"order":"A-1042"}' } }],
  }
  const tracked = [...asked, call, { role: 'tool', tool_call_id: 'call_1', content: '{"state":"held"}' }]
  const preamble = 'Thank you for your patience while I looked into it.\n'.repeat(80)
  const answer = say('assistant', preamble + promise)
  const photo = [
    { type: 'text', text: 'The box looks like this.' },
    { type: 'image_url', image_url: { url: pixel } },
  ]
  return run(
    2,
    { ...ana, session_id: 'monday', minutesAgo: 50 },
    { name: 'late parcel', attributes: { tier: 'gold' } },
    {
      name: 'policies',
      kind: 'retrieval',
      input: 'late delivery',
      output: [{ id: 'doc-7', content: 'Postage is returned after three days.' }],
    },
    chat('plan', asked, call),
    { name: 'track', kind: 'tool_call', ms: 4000, input: { order: 'A-1042' }, output: { state: 'held' } },
    chat('answer', tracked, answer, { model: 'gpt-4o' }),
    chat('follow up', [...tracked, answer, say('user', photo)], say('assistant', 'I have noted the dent.')),
    { name: 'notify', kind: 'tool_call', status: 'error', error: { kind: 'Timeout', message: 'the mailer did not answer' } },
  )
}

const exchange = (n, correlation, name, question, answer) =>
  run(
    n,
    correlation,
    { name, input: question, output: answer },
    chat('chat', [system, say('user', question)], say('assistant', answer)),
  )

export function supportDesk() {
  const routine = Array.from({ length: 120 }, (_, i) =>
    exchange(
      100 + i,
      { environment: i % 2 ? 'staging' : 'production', minutesAgo: 100 + i * 10 },
      `routine ${i}`,
      'When do you open?',
      'At nine.',
    ),
  )
  return {
    spans: [
      exchange(1, { ...ana, session_id: 'monday', minutesAgo: 55 }, 'greeting', 'Hello', 'Good morning.'),
      complaint(),
      exchange(
        3,
        { ...ana, session_id: 'sunday', minutesAgo: 90 },
        'address change',
        'I have moved to Leeds',
        'Noted on your résumé.',
      ),
      exchange(4, { minutesAgo: 40 }, 'chinese', '你好，我的退款还没到', '请稍等。'),
      exchange(5, { minutesAgo: 30 }, 'arabic', 'أين طردي؟', 'مرحبا بك، طردك في الطريق.'),
      ...routine,
    ].flat(),
    logs: [
      {
        trace_id: traceId(2),
        span_id: spanId(7),
        level: 'error',
        message: 'mailer gave up',
        fields: { attempts: 3 },
        timestamp: new Date(now - 60_000),
      },
      { level: 'info', message: 'worker started', timestamp: new Date(now - 120_000) },
    ],
    scores: [{ trace_id: traceId(2), scorer_id: 'answer_relevance', value: 0.3, reason: 'It promised too much.' }],
  }
}

/** A run of many steps, of which only the last but one says the word "needle". */
export function longRun(n, project, length) {
  const steps = Array.from({ length: length - 1 }, (_, i) =>
    chat(
      `turn ${i + 1}`,
      [system, say('user', `Question ${i}`)],
      say('assistant', i === length - 3 ? 'Here is the needle.' : `Answer ${i}`),
    ),
  )
  return { spans: run(n, { project }, { name: 'long run' }, ...steps) }
}
