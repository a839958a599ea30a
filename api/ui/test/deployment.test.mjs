// What the page does on other servers and other screens, and with payloads that hold markup.
import { execSync } from 'node:child_process'
import { expect, expectAccessible, ingest, rows, step, test } from './fixtures.mjs'
import { chat, run, say, spanId, traceId } from './runs.mjs'

const views = [
  '/?search=Leeds+depott',
  `/ui/runs/${traceId(2)}?q=Leeds`,
  '/ui/steps',
  '/ui/logs',
  '/ui/overview',
  '/ui/plugins',
  '/ui/sessions/monday',
]

async function settle(page, view) {
  await page.goto(view)
  await page.locator('.rows, .message, .u-over, .plugin').first().waitFor()
  await page.waitForLoadState('networkidle')
}

test('an empty project shows a command that fills it', async ({ page }) => {
  await page.goto('/?project=fresh')
  await expectAccessible(page)
  execSync(await page.locator('pre', { hasText: 'curl' }).textContent(), { stdio: 'ignore' })
  await expect(rows(page)).toHaveText([/hello/])
})

test('markup in payloads and names stays text, and a remote image is not fetched', async ({ page, server }) => {
  const markup = '<img src="/planted" onerror="document.title=1"><script>document.title=1</script> planted'
  const image = { type: 'image_url', image_url: { url: `${server.url}/planted.png` } }
  const spans = run(
    1,
    { project: 'markup', environment: markup, user_id: markup, session_id: markup },
    { name: markup, tags: [markup], attributes: { tier: markup, [markup]: markup } },
    chat(markup, [say('user', [{ type: 'text', text: markup }, image])], say('assistant', markup), {
      model: markup,
      status: 'error',
      error: { message: markup, stack: markup },
    }),
  )
  const about = { trace_id: traceId(1), span_id: spanId(2), correlation: { project: 'markup' }, timestamp: new Date() }
  await ingest(server.url, {
    spans,
    logs: [{ ...about, level: 'info', message: markup }],
    scores: [{ ...about, scorer_id: markup, value: 0, label: markup, reason: markup }],
    feedback: [{ ...about, kind: 'comment', value: markup }],
  })
  const fetched = []
  page.on('request', (request) => new URL(request.url()).pathname.includes('planted') && fetched.push(request.url()))

  const inRun = `/ui/runs/${traceId(1)}?span=${spanId(2)}`
  for (const view of [
    '/?q=planted',
    '/ui/steps?',
    '/ui/logs?',
    '/ui/overview?',
    `${inRun}&tab=details`,
    `${inRun}&tab=raw`,
    inRun,
  ]) {
    await page.goto(`${view}&project=markup`)
    await expect(page.locator('main')).toContainText('<script>document.title=1</script>')
    await page.waitForLoadState('networkidle')
    await expect(page.locator('main script, main img')).toHaveCount(0)
  }
  await expect(step(page)).toContainText('Remote image, not loaded')
  expect(fetched).toEqual([])
})

test('the plugins view shows what is loaded, and tries redaction', async ({ page }) => {
  await page.goto('/ui/plugins')
  await expect(page.getByRole('region', { name: 'standard-redaction' })).toContainText(/serving.*Calls.*Failures0.*Hits[1-9]/s)
  await page.getByLabel(/A text/).fill('<b>Write</b> to bo@example.org')
  await expect(page.getByLabel('As it would be stored')).toHaveText(/^<b>Write<\/b> to \[redacted e-?mail\]$/)
  await expectAccessible(page)
})

test('every view fits a narrow window and is legible in the dark', async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 800 })
  await page.emulateMedia({ colorScheme: 'dark' })
  for (const view of views) {
    await settle(page, view)
    expect(await page.locator('main').evaluate((main) => main.scrollWidth), view).toBeLessThanOrEqual(360)
    await expectAccessible(page)
  }
  await page.getByRole('button', { name: 'Use the light theme' }).click()
  await page.reload()
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'light')
})

test('right-to-left text runs from the right', async ({ page }) => {
  await page.goto(`/ui/runs/${traceId(5)}?q=مرحبا`)
  await expect(step(page).locator('mark')).toHaveText('مرحبا')
  await expect(step(page).locator('.prose').last()).toHaveCSS('direction', 'rtl')
})

test('calls that were not understood are pointed out, until that is hidden', async ({ page, server }) => {
  const call = chat('chat', [say('user', 'Hello')], say('assistant', 'Hello'), { model: 'home-made' })
  await ingest(server.url, { spans: run(1, { project: 'unknown' }, { name: 'root' }, call) })
  await page.goto('/?project=unknown')
  await page.getByText('not fully understood').click()
  await expect(page.locator('.senders')).toContainText(/no price in 1.*home-made/)
  await page.getByRole('button', { name: 'Hide this' }).click()
  await expect(page.locator('.senders')).toHaveCount(0)
})
