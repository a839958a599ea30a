// Every figure, bar and legend of the Overview is followed to its list, on seeded random runs. The list must hold
// the runs that belong there by this file's own reckoning, and the figure must be their total.
import { expect, expectAccessible, ingest, test } from './fixtures.mjs'
import { spanId, traceId } from './runs.mjs'

const seed = Number(process.env.SEED ?? 1)
// Long enough for bars of a day. It starts and ends within a day, and holds the end of Europe's summer time.
const [from, to] = ['2026-09-24T13:17:00Z', '2026-10-26T09:41:00Z']
const zones = {
  'Europe/Paris': ['2026-10-24T22:00:00Z', '2026-10-25T23:00:00Z'],
  'Asia/Kathmandu': ['2026-10-24T18:15:00Z', '2026-10-25T18:15:00Z'],
}
const billedAs = { 'gpt-4o': 'gpt-4o', 'gpt-4o-2024-05-13': 'gpt-4o', 'gpt-4o-mini': 'gpt-4o-mini' }

function randomRuns(midnights) {
  let state = seed
  const random = () => {
    state = (state * 48271) % 2147483647
    return state / 2147483647
  }
  const pick = (...choices) => choices[Math.floor(random() * choices.length)]
  const moments = [from, to, ...midnights].map(Date.parse)
  return Array.from({ length: 48 }, (_, i) => ({
    name: `run ${i + 1}`,
    start: pick(...moments) + pick(-3_600_000, -10_000, -1, 0, 10_000, 3_600_000),
    ms: 16_000 + 100 * Math.floor(random() * 300),
    failed: random() < 0.3,
    tenant: pick('acme', 'a&b=c', undefined),
    isDisliked: random() < 0.3,
    calls: Array.from({ length: pick(1, 2) }, () => ({ model: pick(...Object.keys(billedAs)), cost: pick(0.1, 0.25, 1) })),
    scores: { quality: pick(0.2, 0.6, 0.9, undefined), tone: pick(0.7, 1, undefined) },
  }))
}

/** Calls start 15 s into their run, and so often on another day. Scores are given now, long after. */
function batchOf(runs, project) {
  const batch = { spans: [], scores: [], feedback: [] }
  runs.forEach(({ name, start, ms, failed, tenant, isDisliked, calls, scores }, i) => {
    const about = { trace_id: traceId(i + 1), correlation: { project } }
    const during = (offset) => ({ start_time: new Date(start + offset), end_time: new Date(start + ms) })
    const status = failed ? 'error' : 'ok'
    batch.spans.push({ ...about, ...during(0), span_id: spanId(1), name, kind: 'agent_run', status, metadata: { tenant } })
    calls.forEach(({ model, cost }, n) => {
      const spend = { model, usage: { input_tokens: 30, output_tokens: 10 }, cost: { total_cost: cost } }
      const place = { span_id: spanId(n + 2), parent_span_id: spanId(1), ...during(15_000) }
      batch.spans.push({ ...about, ...place, ...spend, name: 'chat', kind: 'model_generation', status: 'ok' })
    })
    for (const [scorer_id, value] of Object.entries(scores)) if (value) batch.scores.push({ ...about, scorer_id, value })
    if (isDisliked) batch.feedback.push({ ...about, kind: 'thumbs', value: 'down' })
  })
  return batch
}

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0)
const numbersIn = (text) =>
  text
    .replaceAll(',', '')
    .match(/(?<![\w.-])\d+(\.\d+)?/g)
    .map(Number)
const costOf = (runs, model) =>
  sum(runs.flatMap((run) => run.calls).map((call) => (!model || billedAs[call.model] === model ? call.cost : 0)))
const scoredBy = (runs, scorer) => runs.filter((run) => run.scores[scorer])
const meanOf = (runs, scorer) => sum(runs.map((run) => run.scores[scorer])) / runs.length
const failures = (runs) => runs.filter((run) => run.failed)
const secondsAt = (runs, rank) => runs.map((run) => run.ms / 1000).sort((a, b) => a - b)[Math.ceil(rank * runs.length) - 1]

function expectFigures(text, values) {
  const shown = numbersIn(text)
  expect(shown, text).toHaveLength(values.length)
  // Figures have three digits, and percentiles are good to a hundredth.
  for (const [i, value] of values.entries())
    expect(Math.abs(shown[i] - value), `${text} for ${value}`).toBeLessThanOrEqual(value / 60)
}

for (const [zone, midnights] of Object.entries(zones)) {
  test.describe(zone, () => {
    test.use({ timezoneId: zone })
    test(`each figure leads to exactly the runs that it counts, with seed ${seed}`, async ({ page, server }) => {
      test.slow()
      const sent = randomRuns(midnights)
      await ingest(server.url, batchOf(sent, zone))
      const runs = sent.filter(({ start }) => start >= Date.parse(from) && start < Date.parse(to))
      await page.goto(`/ui/overview?${new URLSearchParams({ project: zone, from, to, group_by: 'meta.tenant' })}`)
      await expect(page.locator('.breakdown tbody tr')).toHaveCount(3)
      await expectAccessible(page)

      const namesAt = new Map()
      async function follow(open, expected, what, address = Symbol()) {
        if (!namesAt.has(address)) {
          await open()
          await page.locator('.list-end').waitFor()
          namesAt.set(address, await page.locator('.row-link').allTextContents())
          await page.goBack()
        }
        expect(namesAt.get(address).toSorted(), what).toEqual(expected.map((run) => run.name).sort())
      }
      let followed = 0
      async function followLink(link, expected, ...values) {
        const [text, address] = await link.evaluate((element) => {
          const figure = element.matches('.legend a') ? [element.lastChild] : [...element.childNodes]
          return [figure.map((node) => node.textContent).join(' '), element.href]
        })
        if (values.length > 0) expectFigures(text, values)
        await follow(() => link.dispatchEvent('click'), expected, text, address)
        followed++
      }

      const total = (name) => page.locator('.totals a', { hasText: name })
      const calls = runs.flatMap((run) => run.calls).length
      await followLink(total(/^Runs/), runs, runs.length, runs.length + calls)
      await followLink(total('Failed'), failures(runs), (100 * failures(runs).length) / runs.length, failures(runs).length)
      await followLink(total('Median'), runs, secondsAt(runs, 0.5), secondsAt(runs, 0.95))
      await followLink(total('Tokens'), runs, 40 * calls, 30 * calls, 10 * calls)
      await followLink(total('Cost'), runs, costOf(runs), costOf(runs) / runs.length)

      const legend = (name) => page.locator('.legend a').filter({ has: page.getByText(name, { exact: true }) })
      await followLink(legend('All'), runs, runs.length)
      await followLink(legend('Runs that failed'), failures(runs), failures(runs).length)
      await followLink(legend('p50'), runs, secondsAt(runs, 0.5))
      await followLink(legend('p95'), runs, secondsAt(runs, 0.95))
      for (const model of new Set(Object.values(billedAs))) {
        const billed = runs.filter((run) => costOf([run], model))
        await followLink(legend(model), billed, costOf(billed, model))
      }
      const scorers = ['quality', 'tone']
      for (const id of scorers) await followLink(legend(id), scoredBy(runs, id), meanOf(scoredBy(runs, id), id))

      for (const [tenant, group] of groupBy(runs, (run) => run.tenant ?? '(none)')) {
        const disliked = group.filter((run) => run.isDisliked)
        const cells = [
          [group],
          [group, group.length],
          [failures(group), (100 * failures(group).length) / group.length],
          [disliked, disliked.length],
          [group, sum(group.map((run) => run.ms)) / group.length / 1000],
          [group, costOf(group)],
          ...scorers.map((id) => [scoredBy(group, id), meanOf(scoredBy(group, id), id)]),
        ]
        for (const [i, cell] of cells.entries()) {
          const row = page.locator('.breakdown tbody tr', { hasText: tenant })
          if (cell[0].length > 0) await followLink(row.locator('th, td').nth(i).locator('a'), ...cell)
        }
      }
      await expect(page.locator('.panels a'), 'no link was left out').toHaveCount(followed)

      const dayOf = (at) => new Date(at).toLocaleDateString('en', { timeZone: zone, month: 'short', day: 'numeric' })
      const days = groupBy(runs, (run) => dayOf(run.start))
      const charts = {
        Runs: (day) => [[day, day.length]],
        'Error rate': (day) => [[failures(day), (100 * failures(day).length) / day.length]],
        Duration: (day) => [[day, secondsAt(day, 0.5) + secondsAt(day, 0.95)]],
        'Cost by model': (day) => [[day, costOf(day)]],
        'Mean score': (day) => scorers.map((id) => [scoredBy(day, id), meanOf(scoredBy(day, id), id)]),
      }
      for (const [name, barsOf] of Object.entries(charts)) {
        const chart = page.getByRole('slider', { name: `${name}, over time` })
        const readings = await readChart(chart)
        const bars = (day) => barsOf(days.get(day) ?? []).filter(([behind]) => behind.length > 0)
        expect([...days.keys()].filter((day) => !readings.has(day))).toEqual([])
        for (const [bucket, [day, reading]] of [...readings].entries()) {
          if (bars(day).length === 0) expect(reading, `${name}, ${day}`).toBe('nothing')
          else expectFigures(String(sum(numbersIn(reading))), [sum(bars(day).map(([, value]) => value))])
          for (const [line, [behind]] of bars(day).entries()) {
            const keys = ['Home', ...Array(bucket).fill('ArrowRight'), ...Array(line).fill('ArrowDown'), 'Enter']
            await follow(() => press(chart, keys), behind, `${name}, ${day}`)
          }
        }
      }
    })
  })
}

function groupBy(items, keyOf) {
  return new Map(items.map((item) => [keyOf(item), items.filter((other) => keyOf(other) === keyOf(item))]))
}

/** Presses keys from within the page, which is quicker by far, and returns what the chart reads after each. */
function press(chart, keys) {
  return chart.evaluate(async (element, keys) => {
    const readings = []
    for (const key of keys) {
      element.dispatchEvent(new KeyboardEvent('keydown', { key }))
      await new Promise((resolve) => scheduler.postTask(resolve))
      readings.push(element.ariaValueText)
    }
    return readings
  }, keys)
}

/** What each bucket reads, by its name. */
async function readChart(chart) {
  const last = Number(await chart.getAttribute('aria-valuemax'))
  const readings = await press(chart, ['Home', ...Array(last).fill('ArrowRight')])
  return new Map(readings.map((reading) => reading.split(': ')))
}

test('a figure of nothing leads nowhere, and a click on a bar opens it', { tag: '@main' }, async ({ page }) => {
  // In UTC, since a bar is an hour longer or shorter where the clocks change.
  await page.goto('/ui/overview?from=-7d&status=ok&model=gpt-4o-mini&tz=UTC')
  await expect(page.locator('.totals')).toContainText('Failed0%')
  await expect(page.getByRole('link', { name: /failed/i })).toHaveCount(0)
  await expect(page.locator('.note')).toHaveCount(0)
  const bars = page.locator('.u-over').first()
  const { width } = await bars.boundingBox()
  await bars.click({ position: { x: width * 0.93, y: 40 } })
  await expect(page.locator('.histogram'), 'a run every ten minutes, for three hours').toContainText('18 runs')
})
