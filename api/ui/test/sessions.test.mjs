// Sessions, and the filters that lead from one run to others like it.
import { expect, expectAccessible, ingest, param, rows, step, test, title } from './fixtures.mjs'
import { run, traceId } from './runs.mjs'

test('a session is found by its words, reads as one conversation, and leads to its runs', { tag: '@main' }, async ({ page }) => {
  await page.goto('/ui/sessions')
  await expect(rows(page)).toHaveText([/monday.*1 failed.*ana/s, /sunday/])
  await page.getByRole('searchbox').fill('depot')
  await page.keyboard.press('Enter')
  await expect(rows(page)).toHaveText([/monday.*1 matching run/s])
  await expectAccessible(page)
  await page.getByRole('link', { name: 'monday' }).click()
  await expect(page.locator('.message')).toHaveText([/user.*Hello/, /assistant.*Good morning/, /user/, /assistant/])
  await expectAccessible(page)
  await page.getByRole('link', { name: 'late parcel' }).click()
  await page.getByRole('link', { name: 'Whole session' }).click()
  await expect(page.getByRole('link', { name: 'late parcel' })).toBeFocused()
})

test('the keys walk a session whose runs all started together, however fast they come', async ({ page, server }) => {
  const session = { project: 'together', session_id: 'a/b?c' }
  await ingest(server.url, { spans: Array.from({ length: 9 }, (_, i) => run(i + 1, session, { name: `turn ${i + 1}` })).flat() })
  await page.goto(`/ui/runs/${traceId(5)}?project=together`)
  await expect(page.locator('.turns li')).toHaveCount(9)
  await page.keyboard.type(']]]]')
  await expect(title(page)).toHaveText('turn 9')
  await page.keyboard.type('[[[[[[[')
  await expect(title(page)).toHaveText('turn 2')
  await page.getByRole('link', { name: 'Whole session' }).click()
  await expect(title(page)).toHaveText('a/b?c')
  await expect(page.locator('.turn')).toHaveCount(9)
})

test('metadata, thumbs and a masked address narrow the runs', { tag: '@main' }, async ({ page, server }) => {
  const of = (n, metadata, input) => run(n, { project: 'tenants' }, { name: `run ${n}`, metadata, input })
  await ingest(server.url, {
    spans: [...of(1, { tenant: 'acme', flags: { beta: true } }), ...of(2, { tenant: 'acme' }, 'I am bo@example.org'), ...of(3)],
    feedback: [{ trace_id: traceId(2), correlation: { project: 'tenants' }, kind: 'thumbs', value: 'down' }],
  })
  await page.goto(`/ui/runs/${traceId(1)}?project=tenants&tab=details`)
  await step(page).getByRole('link', { name: 'true' }).click()
  await expect(rows(page)).toHaveText([/run 1/])
  expect(param(page, 'meta.flags.beta')).toBe('true')

  const choose = async (...names) => {
    for (const name of names) await page.getByRole('button', { name, exact: true }).click()
  }
  await page.goto('/?project=tenants')
  await choose('Add filter', 'Metadata…', 'tenant', 'acme')
  await expect(rows(page)).toHaveCount(2)
  await choose('Thumbs', 'down')
  await expect(rows(page)).toHaveText([/run 2/])

  await page.goto('/?project=tenants')
  await choose('Add filter', 'Mentions the address')
  await page.keyboard.type('BO@example.org\n')
  await expect(rows(page)).toHaveText([/run 2/])
})
