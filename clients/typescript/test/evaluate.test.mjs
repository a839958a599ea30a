import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { BadRequestError, Mcpd } from '../dist/index.js'
import { startServer } from './server.mjs'

const server = await startServer()
after(server.stop)
const mcpd = new Mcpd({ endpoint: server.url })

test('one call evaluates a function, and finds the cases that got worse', async () => {
  const cases = Array.from({ length: 12 }, (_, n) => ({ id: `n${n}`, input: { the_number: n }, expected: String(2 * n) }))
  await mcpd.saveCases('doubling', { cases })
  const scorers = ['exact_match']
  const main = await mcpd.evaluate('doubling', { experiment: 'main', scorers }, (given) => {
    assert.equal(given.expected, undefined)
    return 2 * given.input.the_number
  })
  assert.equal(main.measures[0].candidate, 1)

  const options = { experiment: 'change', scorers, baseline: 'main', timeoutMs: 200 }
  const change = await mcpd.evaluate('doubling', options, async ({ input: { the_number: n } }) => {
    if (n === 0) throw new Error('boom')
    return n === 1 ? new Promise(() => {}) : n * n
  })
  assert.equal(change.isRegression, true)
  assert.equal(change.cases.filter((one) => one.isWorse).length, 11)
  assert.deepEqual(
    change.cases.filter((one) => one.isFailed).map((one) => one.candidate.error),
    ['Error: boom', 'Error: it did not end within 200 ms'],
  )
  await assert.rejects(mcpd.evaluate('doubling', { experiment: 'other', baseline: 'mian' }, assert.fail), BadRequestError)
})
