// Saved views, their alerts, and reviewing them.
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { expect, expectAccessible, ingest, rows, searchBox, test, title } from './fixtures.mjs'
import { run, traceId } from './runs.mjs'

const promising = (n, context, output = 'You will get a full refund.') =>
  run(n, context, { name: `run ${n}`, input: 'Well?', output })

test('a search becomes a view, whose alert fires and links to the runs that it counted', async ({ page, ownServer }, {
  outputDir,
}) => {
  const messages = []
  let answer = 200
  const receiver = createServer(async (request, response) => {
    messages.push(await json(request))
    response.writeHead(answer, { connection: 'close' }).end()
  })
  await once(receiver.listen(0, '127.0.0.1').unref(), 'listening')
  mkdirSync(outputDir, { recursive: true })
  writeFileSync(
    `${outputDir}/config.json`,
    JSON.stringify({ channels: { oncall: { url: `http://127.0.0.1:${receiver.address().port}` } } }),
  )
  const { url } = await ownServer('--config-file', `${outputDir}/config.json`)
  await ingest(url, {
    spans: [
      ...promising(1, { minutesAgo: 3000 }),
      ...promising(2, { minutesAgo: 300 }),
      ...promising(3, {}, 'No refund, full stop.'),
    ],
  })

  await page.goto(`${url}/?from=-24h`)
  await searchBox(page).fill('full refund')
  await page.keyboard.press('Enter')
  await page.getByRole('button', { name: 'Save as view' }).click()
  await page.keyboard.type('promises/eu')
  await expect(page.getByRole('button', { name: 'Save', exact: true })).toBeEnabled()
  await page.keyboard.press('Enter')
  await expect(title(page)).toHaveText('promises/eu')
  await expect(page.getByText('it would have fired 2 times')).toBeVisible()
  await page.getByLabel('Threshold').fill('1')
  await expect(page.getByText('it would have fired 0 times')).toBeVisible()
  await expectAccessible(page)

  answer = 500
  await page.getByRole('button', { name: 'Send a test' }).click()
  await expect(page.getByRole('alert')).toContainText(/did not reach oncall.*500/)
  answer = 200
  await page.getByRole('button', { name: 'Turn the alert on' }).click()
  await expect(page.getByRole('region', { name: 'History' })).toContainText(/Firing.*Runs 2.*Delivered to oncall/s, {
    timeout: 30_000,
  })

  await page.goto(messages.find(({ state }) => state === 'firing').link)
  await expect(rows(page)).toHaveText([/run 2/, /run 1/])
  await expect(page.getByRole('navigation', { name: 'Saved views' })).toHaveText(/promises\/eu\s*2\s*Firing/)
  await page.goto(page.url().replace('/?', '/ui/overview?'))
  await expect(page.getByRole('link', { name: /^Runs 2/ })).toBeVisible()
  receiver.close()
})

test('a view is reviewed by keyboard, and a colleague’s work leaves the queue', { tag: '@main' }, async ({ page, server }) => {
  const project = 'queue'
  await ingest(server.url, { spans: [1, 2, 3, 4].flatMap((n) => promising(n, { project, minutesAgo: n })) })
  await fetch(`${server.url}/v1/api/views/promises?project=${project}`, { method: 'PUT', body: '{"filter":"q=refund"}' })
  await page.goto(`/ui/views?project=${project}`)
  await expect(page.getByRole('region', { name: 'promises' })).toContainText('4 runs')
  await page.getByRole('link', { name: 'Review' }).click()
  await expect(title(page)).toHaveText('run 1')
  await expect(page.getByRole('link', { name: '4 left' })).toBeVisible()
  await expectAccessible(page)

  await ingest(server.url, { feedback: [{ trace_id: traceId(2), correlation: { project }, kind: 'tag', value: 'reviewed' }] })
  await page.keyboard.type('-')
  await expect(page.locator('.assessment')).toHaveText([/Thumbs down/])
  await page.keyboard.type('oOnly the postage is refunded.\nd')
  await expect(title(page)).toHaveText('run 3')
  await expect(page.getByRole('link', { name: '2 left' })).toBeVisible()
  await page.keyboard.type('x')
  await expect(title(page)).toHaveText('run 4')
  await page.keyboard.type('d')
  await expect(page.getByText('Only what you skipped is left: 1 run')).toBeVisible()
  const { feedback } = await (await fetch(`${server.url}/v1/api/feedback?project=${project}&trace_id=${traceId(1)}`)).json()
  expect(feedback.map(({ kind, value }) => `${kind}: ${value}`).sort()).toEqual([
    'correction: Only the postage is refunded.',
    'tag: reviewed',
    'thumbs: down',
  ])

  await page.goto(`/ui/views/promises?project=${project}`)
  await expect(page.getByText('This server has no channel')).toBeVisible()
})
