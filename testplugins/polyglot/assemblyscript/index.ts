// The polyglot plugin in AssemblyScript: one rule, two scorers and one facet.
// docs/plugin-abi.md has the tags.

import { ask, fail, field, list, Record, reply, request, text } from './abi'

export { mcpd_abi_v1, mcpd_buffer } from './abi'

export function mcpd_configure(size: i32): u64 {
  if (size > '{}'.length) return fail('it takes no settings')
  return reply(
    new Record()
      .text(1, '1.0.0')
      .text(3, 'redaction')
      .text(3, 'scoring')
      .text(3, 'custom_facets')
      .record(4, new Record().text(1, 'voucher').text(2, '\\bVC-\\d{6}\\b').int(8, 1))
      .record(5, new Record().text(1, 'concise').text(3, 'answer'))
      .record(5, new Record().text(1, 'polite').text(3, 'answer').int(8, 1))
      .record(6, new Record().text(1, 'tool').text(3, 'tool_calls')),
  )
}

function addDigit(sum: i32, character: u8, _at: i32, _text: Uint8Array): i32 {
  const digit = i32(character) - '0'.charCodeAt(0)
  return digit >= 0 && digit <= 9 ? sum + digit : sum
}

export function mcpd_redaction(size: i32): u64 {
  const hits = list(request(size), 1)
  const verdict = new Record().int(1, hits.length)
  for (let index = 0; index < hits.length; index++) {
    const text = field(hits[index], 3)
    if (text.reduce(addDigit, 0) % 10 === 0) verdict.record(2, new Record().int(1, index).int(3, text.length))
  }
  return reply(verdict)
}

function concise(answer: Uint8Array): Record {
  if (answer.length === 0) return new Record().text(3, 'no answer').int(4, 1)
  return new Record().float(1, Math.min(1, 16 / f64(answer.length))).text(3, `${answer.length} bytes`)
}

function politePrompt(answer: Uint8Array): Record {
  const data = new Record().text(1, 'answer').bytes(2, answer)
  return new Record().text(1, 'Is the answer polite?').record(2, data).text(3, 'yes').text(3, 'no')
}

function polite(said: Uint8Array): Record {
  return new Record().float(1, text(field(said, 1)) === 'yes' ? 1 : 0).bytes(3, field(said, 2))
}

export function mcpd_scoring(size: i32): u64 {
  const run = field(request(size), 1)
  const answer = field(run, 21)
  const replies = list(run, 31)
  const scorers = list(request(size), 2)
  const scores = new Record()
  for (let i = 0; i < scorers.length; i++) {
    if (text(scorers[i]) !== 'polite') scores.record(1, concise(answer))
    else if (replies.length === 0) return ask(new Record().record(1, politePrompt(answer)))
    else scores.record(1, polite(replies[0]))
  }
  return reply(scores)
}

export function mcpd_custom_facets(size: i32): u64 {
  const calls = list(request(size), 23)
  const facet = new Record().text(1, 'tool')
  for (let i = 0; i < calls.length; i++) facet.bytes(2, field(calls[i], 1))
  return reply(new Record().record(1, facet))
}
