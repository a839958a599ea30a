import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { expect, expectAccessible, ingest, test } from './fixtures.mjs'

const completion = JSON.stringify({
  choices: [{ finish_reason: 'stop', message: { content: '{"reason": "It says <b>please</b>.", "answer": "yes"}' } }],
  usage: { prompt_tokens: 1000, completion_tokens: 100 },
})

const traceId = (n) => n.toString(16).padStart(32, '0')

function run(n) {
  const now = new Date().toISOString()
  const times = { start_time: now, end_time: now }
  return {
    trace_id: traceId(n),
    span_id: '00000000000000a1',
    name: `run ${n}`,
    kind: 'agent_run',
    status: 'ok',
    output: 'Please wait.',
    ...times,
  }
}

const thumb = (n, value) => ({ trace_id: traceId(n), kind: 'thumbs', value })

const untilMidnight = () => 86_400_000 - (Date.now() % 86_400_000)

test('a judge is backfilled at a known cost, and compared with people', async ({ page, ownServer }, { outputDir }) => {
  test.slow()
  // Node closes an idle connection about when the budget's pause ends, and a call that is cut off stays charged.
  const model = createServer((_, reply) => reply.setHeader('connection', 'close').end(completion)).listen(0, '127.0.0.1')
  await once(model, 'listening')
  model.unref()
  mkdirSync(outputDir, { recursive: true })
  const configure = (config) => writeFileSync(`${outputDir}/config.json`, JSON.stringify(config))
  const url = `http://127.0.0.1:${model.address().port}/v1`
  const models = { judge: { url, model: 'gpt-5-mini', plugins: ['llm-judge'], calls_per_day: 2 } }
  const plugins = { 'llm-judge': { scorers: [{ id: 'polite', question: 'Is it polite?', on_demand: true }] } }
  configure({ models, plugins })
  const server = await ownServer('--config-file', `${outputDir}/config.json`)
  await ingest(server.url, { spans: [1, 2, 3].map(run), feedback: [thumb(1, true), thumb(2, true), thumb(3, false)] })

  await page.goto(`${server.url}/ui/plugins`)
  const card = page.getByRole('region', { name: 'llm-judge' })
  await card.getByRole('button', { name: 'Backfill…' }).click()
  await expect(page.getByRole('dialog')).toContainText(/covers 3 runs.*about 3 calls to the model, for about \$/)
  // The budget starts afresh at midnight UTC, which must not come before the calls have been counted.
  await expect.poll(untilMidnight, { timeout: 90_000 }).toBeGreaterThan(60_000)
  await page.getByRole('button', { name: 'Start the backfill' }).click()
  await expect(card).toContainText('the budget of the model judge is spent')
  await expect(card.locator('.figure', { hasText: 'Tokens today' })).toContainText('2,200')

  configure({ models, plugins: { 'llm-judge': {} } })
  await expect(page.getByText('the settings from before go on serving')).toBeVisible()
  configure({ models: { judge: { ...models.judge, calls_per_day: 3 } }, plugins })
  await expect(card.getByRole('button', { name: 'Backfill…' })).toBeVisible()

  await page.reload()
  await expect(card).toContainText('polite agrees with people on 66.7% of 3 runs')
  await card.getByText('1 disagreement').click()
  await expect(card.getByRole('listitem')).toContainText('It says <b>please</b>.')
  await expectAccessible(page)
  await card.getByRole('link', { name: 'run 3' }).click()
  await expect(page).toHaveURL(new RegExp(traceId(3)))
})
