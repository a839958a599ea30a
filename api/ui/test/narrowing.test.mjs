// Narrowing, sorting, paging and following the lists.
import { readFileSync } from 'node:fs'
import { expect, expectAccessible, ingest, param, rows, selectedStep, test } from './fixtures.mjs'
import { run, supportDesk } from './runs.mjs'

const histogram = (page) => page.locator('.histogram')

test('a click on a value narrows the list, and Back undoes it', async ({ page }) => {
  await page.goto('/')
  await expect(histogram(page)).toContainText('125 runs')
  await rows(page).getByRole('link', { name: 'staging' }).first().click()
  await expect(histogram(page)).toContainText('60 runs')
  await page.goBack()
  await expect(histogram(page)).toContainText('125 runs')
  await rows(page).getByRole('link', { name: 'error' }).click()
  await expect(rows(page)).toHaveText([/late parcel/])
  await page.getByRole('link', { name: 'Remove the filter Status' }).click()
  await expect(histogram(page)).toContainText('125 runs')
})

test('filters offer what discovery lists, a plugin’s facets too', { tag: '@main' }, async ({ page, server }) => {
  await page.goto('/')
  await page.getByRole('button', { name: 'Model' }).click()
  await expect(page.getByRole('dialog').getByRole('button')).toHaveText(['gpt-4o', 'gpt-4o-mini'])
  await expectAccessible(page)
  await page.keyboard.press('ArrowDown')
  await page.keyboard.press('Enter')
  await expect(rows(page)).toHaveText([/late parcel/])

  await expect.poll(async () => (await fetch(`${server.url}/v1/api/traces?facet.tier=gold`)).text()).toContain('late parcel')
  await page.goto('/')
  await page.getByRole('button', { name: 'Add filter' }).click()
  await page.getByRole('button', { name: 'tier' }).click()
  await page.getByRole('button', { name: 'gold' }).click()
  await expect(rows(page)).toHaveText([/late parcel/])
  expect(param(page, 'facet.tier')).toBe('gold')
})

test('dragging over the histogram narrows the window', { tag: '@main' }, async ({ page }) => {
  await page.goto('/')
  const { x, y, width } = await histogram(page).locator('.u-over').boundingBox()
  await page.mouse.move(x + width * 0.2, y + 20)
  await page.mouse.down()
  await page.mouse.move(x + width * 0.4, y + 20, { steps: 4 })
  await page.mouse.up()
  await expect(page).toHaveURL(/from=.*to=/)
  const [from, to] = [Date.parse(param(page, 'from')), Date.parse(param(page, 'to'))]
  const inside = supportDesk().spans.filter((span) => !span.parent_span_id && span.start_time >= from && span.start_time < to)
  expect(inside.length, 'about a fifth of the runs').toBeGreaterThan(20)
  expect(inside.length, 'about a fifth of the runs').toBeLessThan(35)
  await expect(rows(page).locator('.row-link')).toHaveText(inside.map((root) => root.name))
})

test('a window is typed in the zone that is shown', async ({ page }) => {
  await page.goto('/?from=2026-07-01T10:00:00Z')
  const picker = page.getByRole('button', { name: /Time window/ })
  await expect(picker).toContainText(/Since Jul 1, 12:00.*GMT\+/)
  await picker.click()
  await page.getByLabel('From').fill('2026-07-02T12:00')
  await page.getByRole('button', { name: 'Apply' }).click()
  expect(param(page, 'from')).toBe('2026-07-02T10:00:00Z')
  await picker.click()
  await page.getByRole('button', { name: 'Show them in UTC' }).click()
  await expect(picker).toContainText(/Since Jul 2, 10:00.*UTC/)
})

test('the list sorts, pages to its end, and is found as it was left', async ({ page }) => {
  await page.goto('/')
  await page.getByRole('link', { name: 'Duration' }).click()
  await expect(rows(page).first()).toContainText('late parcel')
  await expect(async () => {
    await page.locator('.list-end').scrollIntoViewIfNeeded()
    expect(await rows(page).count()).toBe(125)
  }).toPass()
  const name = await rows(page).last().locator('.row-link').textContent()
  await rows(page).last().locator('.row-link').click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(name)
  await page.goBack()
  await expect(page.getByRole('link', { name, exact: true })).toBeInViewport()
  await page.getByRole('link', { name: 'Started' }).click()
  await expect(page.getByRole('link', { name: 'arabic' }), 'another order starts at its top').toBeInViewport()
})

test('live, rows change in place and new ones wait to be asked for', { tag: '@main' }, async ({ page, server }) => {
  const live = (n, root) => run(n, { project: 'live', minutesAgo: 10 - n }, { input: 'outage', ...root })
  await ingest(server.url, { spans: live(1, { name: 'first', status: 'unset', end_time: undefined }) })
  await page.goto('/?project=live&q=outage')
  await expect(rows(page)).toHaveText([/first.*incomplete/])
  const place = await rows(page).boundingBox()
  const polling = page.waitForRequest(/deltas.*wait/)
  await page.getByRole('button', { name: 'Live', exact: true }).click()
  await polling

  await ingest(server.url, {
    spans: [
      ...live(1, { name: 'first', status: 'error' }),
      ...live(2, { name: 'second' }),
      ...live(3, { name: 'other', input: 'fine' }),
    ],
  })
  const arrivals = page.getByRole('button', { name: '1 new run' })
  await expect(arrivals).toBeVisible()
  await expect(rows(page)).toHaveText([/first.*error.*outage/s])
  expect(await rows(page).boundingBox()).toEqual(place)
  await expect(histogram(page)).toContainText('2 runs')
  await arrivals.click()
  await expect(rows(page)).toHaveText([/second/, /first/])
})

test('live misses nothing when its first poll is slow to reach the server', async ({ page, server }) => {
  const send = (n) => ingest(server.url, { spans: run(n, { project: 'slow', minutesAgo: 10 - n }, { name: 'outage' }) })
  await send(1)
  await page.goto('/?project=slow&q=outage')
  await expect(rows(page)).toHaveCount(1)
  await page.route(
    /deltas/,
    async (route) => {
      await send(2)
      // Held until the run is older than the poll asks for.
      const since = new URL(route.request().url()).searchParams.get('since')
      const found = async () => (await (await fetch(`${server.url}/v1/api/deltas?project=slow&since=${since}`)).json()).traces
      await expect.poll(async () => (await found())?.length ?? 0, { timeout: 60_000 }).toBe(0)
      await route.continue()
    },
    { times: 1 },
  )
  await page.getByRole('button', { name: 'Live', exact: true }).click()
  await expect(page.getByRole('button', { name: '1 new run' })).toBeVisible({ timeout: 90_000 })
})

test('a refusal shows at the field that it names', async ({ page, refusals }) => {
  refusals.push(400)
  await page.goto('/?min_cost=cheap')
  await expect(page.getByRole('alert')).toContainText('"cheap" is not a number')
  await expect(page.locator('button.invalid')).toContainText('Cost at least')
  await expectAccessible(page)
  await page.goto('/?from=yesterday')
  await expect(page.locator('button.invalid')).toHaveAccessibleName(/Time window/)
  await page.goto('/?statuss=error')
  await expect(page.getByRole('alert')).toContainText('statuss')
  await page.getByRole('link', { name: 'Remove the filter statuss' }).click()
  await expect(rows(page)).not.toHaveCount(0)
})

test('steps and logs are searched across runs, and lead into them', { tag: '@main' }, async ({ page }) => {
  await page.goto('/ui/steps?kind=tool_call&sort=duration')
  await expect(rows(page)).toHaveText([/track/, /notify/])
  await expectAccessible(page)
  await rows(page).getByRole('link', { name: 'track' }).click()
  await expect(selectedStep(page)).toHaveText(/track/)

  await page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name: 'Logs' }).click()
  await expect(rows(page)).toHaveCount(2)
  await page.keyboard.type('mailer\n')
  await expect(rows(page)).toHaveText([/mailer gave up/])
  await expectAccessible(page)
  await rows(page).getByRole('link', { name: 'Open run' }).click()
  await expect(selectedStep(page)).toHaveText(/notify/)
})

test('a filtered list downloads as CSV', async ({ page }) => {
  await page.goto('/?user_id=ana&sort=duration')
  await page.getByRole('button', { name: 'Share' }).click()
  const [file] = await Promise.all([page.waitForEvent('download'), page.getByRole('button', { name: 'Download as CSV' }).click()])
  const [, ...lines] = readFileSync(await file.path(), 'utf8')
    .trim()
    .split('\n')
  expect(lines).toHaveLength(3)
  expect(lines[0]).toContain('late parcel')
})
