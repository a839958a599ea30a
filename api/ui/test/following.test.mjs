// The page follows the server: through outages, late replies, changes and deletions.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { expect, expectAccessible, holdReplies, ingest, rows, searchBox, test, title } from './fixtures.mjs'
import { run, traceId } from './runs.mjs'

const outage = (page) => page.locator('.outage')

async function goLive(page, address) {
  const waiting = page.waitForRequest(/deltas.*wait/)
  await page.goto(`${address}&live=on`)
  await waiting
}

test('a live list says when the server is away, and misses nothing when it is back', async ({ page, ownServer, refusals }) => {
  refusals.push('outage')
  const server = await ownServer()
  const zebra = (n) => ingest(server.url, { spans: run(n, {}, { name: `zebra ${n}` }) })
  await goLive(page, `${server.url}/?search=zebra`)
  for (const n of [1, 2]) {
    await server.kill()
    await expect(outage(page)).toContainText(/cannot reach/)
    await server.revive()
    await zebra(n)
    await expect(outage(page)).toHaveCount(0)
    await expect(rows(page)).toHaveText([/zebra 1/])
  }
  await expect(page.getByRole('button', { name: '1 new run' })).toBeVisible()
})

test('a run in progress and a half-typed note outlast a restart', async ({ page, ownServer, refusals }) => {
  refusals.push('outage')
  const server = await ownServer()
  const [root, later] = run(1, {}, { name: 'working' }, { name: 'later', kind: 'generic' })
  await ingest(server.url, { spans: [{ ...root, status: 'unset', end_time: undefined }] })
  await page.goto(`${server.url}/ui/runs/${traceId(1)}`)
  await page.getByRole('textbox', { name: 'Comment' }).fill('Half a thought')
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0)
  await server.kill()
  await expect(outage(page)).toBeVisible()
  await expect(title(page)).toHaveText('working')
  await expectAccessible(page)
  await server.revive()
  await ingest(server.url, { spans: [root, later] })
  await expect(page.getByRole('treeitem')).toHaveText([/working/, /later/])
  await expect(page.getByRole('textbox', { name: 'Comment' })).toHaveValue('Half a thought')
})

test('the plugins view follows the plugin folder and a restart', async ({ page, ownServer, refusals }, { outputDir }) => {
  refusals.push('outage')
  mkdirSync(outputDir, { recursive: true })
  const server = await ownServer('--plugins', outputDir)
  await page.goto(`${server.url}/ui/plugins`)
  await expect(page.getByText('Try redaction')).toBeVisible()
  writeFileSync(`${outputDir}/broken.wasm`, 'no module')
  await expect(page.getByRole('region', { name: /broken/ })).toContainText('failed')
  rmSync(`${outputDir}/broken.wasm`)
  await expect(page.getByRole('region', { name: /broken/ })).toHaveCount(0)

  await server.kill()
  await server.revive('--no-redact')
  await expect(page.getByText('No loaded plugin redacts')).toBeVisible()
  await expect(page.getByText('Try redaction')).toHaveCount(0)
})

test('a server that hangs shows as loading, and then as away', async ({ page }) => {
  await page.clock.install()
  const summary = await holdReplies(page, /analytics/)
  await page.goto('/ui/overview')
  await expect(page.getByRole('status').filter({ hasText: 'Loading' })).toBeVisible()
  const heartbeat = await holdReplies(page, /capabilities/)
  await page.clock.fastForward(6000)
  await heartbeat.asked
  await page.clock.fastForward(9000)
  await expect(outage(page)).toContainText('is not answering')
  for (const held of [summary, heartbeat]) held.release()
  await expect(page.locator('.totals')).toBeVisible()
  await expect(outage(page)).toHaveCount(0)
})

test('a late reply never passes for the answer to a later question', async ({ page }) => {
  await page.goto('/?user_id=ana')
  await expect(rows(page)).toHaveCount(3)
  const late = await holdReplies(page, /api\/traces\?.*status=error/)
  await rows(page).getByRole('link', { name: 'error' }).click()
  await late.asked
  await page.goBack()
  late.release()
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0)
  await expect(rows(page)).toHaveCount(3)
})

test('an empty view of logs fills by itself', async ({ page, server }) => {
  await page.goto('/ui/logs?project=quiet')
  await expect(page.getByText('No logs yet')).toBeVisible()
  await ingest(server.url, { logs: [{ message: 'awake', timestamp: new Date(), correlation: { project: 'quiet' } }] })
  await expect(rows(page)).toHaveText([/awake/])
})

test('the box never shows words that the list was not searched by', async ({ page }) => {
  await page.goto('/')
  await searchBox(page).fill('Leeds')
  await page.getByRole('button', { name: 'Status' }).click()
  await page.getByRole('button', { name: 'ok', exact: true }).click()
  await expect(rows(page).first()).toContainText('address change')
  await searchBox(page).press('ControlOrMeta+a')
  await searchBox(page).press('Backspace')
  await expect(page.locator('.histogram')).toContainText('124 runs')
  await searchBox(page).fill('unsent')
  await page.goBack()
  await expect(searchBox(page)).toHaveValue('Leeds')
})

test('live counts an older row that would stand among those shown, whatever the sort', async ({ page, server }) => {
  const lasting = (n, minutesAgo, ms) =>
    run(n, { project: 'sorted', minutesAgo }, { name: `run ${n}` }, { name: `step ${n}`, ms })
  await ingest(server.url, { spans: Array.from({ length: 120 }, (_, i) => lasting(i + 1, 5, 1000 + i)).flat() })
  await goLive(page, '/?project=sorted&sort=duration')
  await ingest(server.url, { spans: [...lasting(200, 9, 1), ...lasting(201, 9, 90_000)] })
  await page.getByRole('button', { name: '1 new run' }).click()
  await expect(rows(page).first()).toContainText('run 201')

  await goLive(page, '/ui/steps?project=sorted&sort=duration')
  await ingest(server.url, { spans: lasting(202, 9, 99_000) })
  await expect(page.getByRole('button', { name: '2 new steps' })).toBeVisible()
})

test('a live row that stops matching shows why, also once live is off', async ({ page, server }) => {
  const turning = (n, ...steps) => run(n, { project: 'turning' }, { name: `run ${n}` }, ...steps)
  await ingest(server.url, { spans: turning(1) })
  await goLive(page, '/?project=turning&status=ok')
  await ingest(server.url, { spans: turning(1, { name: 'late', status: 'error' }) })
  await expect(rows(page)).toHaveText([/error.*no longer matches/])
  await page.getByRole('button', { name: 'Live', exact: true }).click()
  await expect(rows(page)).toHaveText([/error.*no longer matches/])
})

test('a deletion shows in a live list and in the open run, and takes no thumb', { tag: '@main' }, async ({
  page,
  server,
  refusals,
}) => {
  refusals.push(404)
  const remove = (n) => fetch(`${server.url}/v1/api/traces/${traceId(n)}?project=doomed`, { method: 'DELETE' })
  await ingest(server.url, { spans: [1, 2].flatMap((n) => run(n, { project: 'doomed', minutesAgo: n }, { name: `run ${n}` })) })
  await goLive(page, '/?project=doomed')
  await remove(1)
  await expect(rows(page)).toHaveText([/run 1deleted/, /run 2(?!deleted)/])

  const poll = await holdReplies(page, /deltas/)
  await page.getByRole('link', { name: 'run 2' }).click()
  await expect(title(page)).toHaveText('run 2')
  const reading = await holdReplies(page, /outline/)
  await remove(2)
  await page.getByRole('button', { name: 'Thumbs up' }).click()
  await expect(page.getByRole('region', { name: 'Scores and feedback' }).getByRole('alert')).toContainText('nothing was saved')
  expect((await (await fetch(`${server.url}/v1/api/feedback?project=doomed`)).json()).feedback).toEqual([])
  for (const held of [poll, reading]) held.release()
  await expect(page.getByText('This run has been deleted', { exact: true })).toBeVisible()
})

test('a finished run that is open notices its deletion, and one run’s step is not taken for another’s', async ({
  page,
  server,
  refusals,
}) => {
  refusals.push(404)
  const of = (n, status) => run(n, { project: 'twins', minutesAgo: n }, { name: `run ${n}`, status })
  await ingest(server.url, { spans: of(1, 'ok') })
  await goLive(page, '/ui/steps?project=twins&status=ok')
  await ingest(server.url, { spans: [...of(2, 'error'), ...of(3, 'ok')] })
  await expect(page.getByRole('button', { name: '1 new step' })).toBeVisible()
  await expect(page.locator('.gone')).toHaveCount(0)

  await page.getByRole('link', { name: 'run 1' }).click()
  await expect(title(page)).toHaveText('run 1')
  await fetch(`${server.url}/v1/api/traces/${traceId(1)}?project=twins`, { method: 'DELETE' })
  await expect(page.getByText('This run has been deleted')).toBeVisible()
})
