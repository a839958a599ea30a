// Reading a run, moving around it, and handing it over.
import { execSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import {
  clipboard,
  expect,
  expectAccessible,
  ingest,
  param,
  rows,
  searchBox,
  selectedStep,
  step,
  test,
  title,
} from './fixtures.mjs'
import { chat, longRun, pixel, run, say, spanId, traceId } from './runs.mjs'

const complaint = (span) => `/ui/runs/${traceId(2)}?span=${spanId(span)}`

test('a step reads as a conversation, with its history folded', { tag: '@main' }, async ({ page }) => {
  await page.goto(complaint(6))
  await expect(step(page).locator('.speaker')).toHaveText([/user/, /assistant/])
  await expect(step(page).getByRole('img', { name: 'Sent with this message' })).toHaveJSProperty('naturalWidth', 1)
  await step(page)
    .getByRole('button', { name: /System prompt and 4 earlier messages/ })
    .click()
  await expect(step(page).locator('.part')).toHaveText([/Tool call.*track.*A-1042/s, /Result.*held/s])
  await expect(step(page).locator('.redacted')).toHaveText(/redacted e-?mail/)
  await expectAccessible(page)

  await page.getByRole('treeitem', { name: /policies/ }).click()
  await expect(step(page).locator('.part')).toHaveText([/Document.*Postage is returned/s])
})

test('a failed step shows its error and its logs', async ({ page }) => {
  await page.goto(complaint(7))
  await expect(step(page)).toContainText('the mailer did not answer')
  await step(page).getByRole('link', { name: /Logs/ }).click()
  await step(page)
    .getByRole('button', { name: /mailer gave up/ })
    .click()
  await expect(step(page)).toContainText('"attempts": 3')
  await expectAccessible(page)
})

test('numbers and key order reach the screen as they were sent', async ({ page, server }) => {
  const spans = run(1, { project: 'numbers' }, { name: 'ledger', kind: 'tool_call', input: 'PAYLOAD' })
  await ingest(
    server.url,
    JSON.stringify({ spans }).replace(
      '"PAYLOAD"',
      '{"b":12345678901234567891,"2":0.10000000000000000001,"city":"\\u5185\\u90e8"}',
    ),
  )
  await page.goto(`/ui/runs/${traceId(1)}?project=numbers`)
  await expect(step(page)).toContainText(/"b": 12345678901234567891,\s+"2": 0\.10000000000000000001,\s+"city": "内部"/)
  await step(page).getByRole('link', { name: 'Raw JSON' }).click()
  await expect(step(page)).toContainText('"span_id"')
  await expect(step(page)).toContainText(/"b": 12345678901234567891,\s+"2": 0\.10000000000000000001,\s+"city": "内部"/)
})

test('the session leads to earlier runs, and then to the user’s others', async ({ page }) => {
  await page.goto(complaint(1))
  const session = page.getByRole('region', { name: 'Session' })
  await expect(session.getByRole('listitem')).toHaveText([/Hello/, /Where is my order/])
  await page.keyboard.press('[')
  await expect(title(page)).toHaveText('greeting')
  await session.getByRole('link', { name: /All runs of this user/ }).click()
  await expect(rows(page)).toHaveText([/late parcel/, /greeting/, /address change/])
})

test('the waterfall leads to the failed, slow and costly steps, and follows the keyboard', async ({ page }) => {
  await page.goto(complaint(1))
  await page.getByRole('button', { name: 'Slowest' }).click()
  await expect(selectedStep(page)).toHaveText(/track/)
  await page.getByRole('button', { name: 'Costliest' }).click()
  await expect(selectedStep(page)).toHaveText(/answer/)
  await page.getByRole('tree').focus()
  for (const [key, name] of Object.entries({ e: /notify/, k: /follow up/, ArrowUp: /answer/, ArrowLeft: /late parcel/ })) {
    await page.keyboard.press(key)
    await expect(selectedStep(page)).toHaveText(name)
  }
  await page.keyboard.press('ArrowLeft')
  await expect(page.getByRole('treeitem')).toHaveCount(1)
  await page.keyboard.press('e')
  await expect(selectedStep(page), 'a jump unfolds what hides its step').toHaveText(/notify/)
  await page.locator('.fold svg').click()
  await expect(selectedStep(page), 'the selection never hides under a fold').toHaveText(/late parcel/)
})

test('the keyboard goes from the list through its runs and back', async ({ page }) => {
  await page.goto('/?user_id=ana')
  await expect(rows(page)).toHaveCount(3)
  await page.keyboard.press('ArrowDown')
  await page.keyboard.press('j')
  await page.keyboard.press('Enter')
  await expect(title(page)).toHaveText('greeting')
  await page.keyboard.press('J')
  await expect(title(page)).toHaveText('address change')
  await page.keyboard.press('Escape')
  await expect(page.getByRole('link', { name: 'address change' })).toBeFocused()
  await page.keyboard.press('/')
  await expect(searchBox(page)).toBeFocused()
  await expect(searchBox(page)).toHaveValue('')
})

test('a run of 3,000 steps opens on its match and draws only the rows in view', async ({ page, server }) => {
  await ingest(server.url, longRun(1, 'long', 3000))
  await page.goto(`/ui/runs/${traceId(1)}?project=long&q=needle`)
  await expect(selectedStep(page)).toHaveText(/turn 2998/)
  await expect(selectedStep(page)).toBeInViewport()
  expect(await page.getByRole('treeitem').count()).toBeLessThan(100)
  await page.keyboard.press('Home')
  await expect(selectedStep(page)).toHaveText(/long run/)
})

test('steps whose parent is missing, or whose parents form a loop, are drawn', async ({ page, server }) => {
  const under = (name, parent) => ({ name, kind: 'generic', parent_span_id: spanId(parent) })
  await ingest(server.url, { spans: run(1, { project: 'orphans' }, under('orphan', 99), under('hen', 3), under('egg', 2)) })
  await page.goto(`/ui/runs/${traceId(1)}?project=orphans`)
  await expect(page.getByRole('treeitem')).toHaveText([/orphan/, /hen/, /egg/])
  await expect(page.getByRole('img', { name: 'Its parent has not arrived' })).toHaveCount(1)
})

test('selected text is searched for in all runs', async ({ page }) => {
  await page.goto(`/ui/runs/${traceId(100)}`)
  await step(page)
    .getByText('When do you open?')
    .evaluate((element) => getSelection().setBaseAndExtent(element.firstChild, 1, element.firstChild, 14))
  await page.getByRole('link', { name: 'Find in all runs' }).click()
  await expect(searchBox(page), 'half a word would match nothing').toHaveValue('When do you open')
  await expect(page.locator('.histogram')).toContainText('120 runs')
})

test('a run is handed over as a link, as text and as curl', async ({ page }) => {
  await page.goto('/?q=Leeds+depot&from=-24h')
  await page.getByRole('link', { name: 'late parcel' }).click()
  await expect(step(page)).toContainText('Leeds depot')
  const share = async (what) => {
    await page.evaluate(() => navigator.clipboard.writeText(''))
    await page.getByRole('button', { name: 'Share' }).click()
    await page.getByRole('button', { name: what }).click()
    await expect.poll(() => clipboard(page)).not.toBe('')
    return clipboard(page)
  }
  expect(await share('Copy the step as text')).toMatch(/user: Where is my order.*assistant: Thank you/s)
  expect(JSON.parse(execSync(await share('Copy as curl'))).trace.trace_id).toBe(traceId(2))

  await page.goto(await share('Copy link'))
  expect([new URL(page.url()).pathname, param(page, 'span')]).toEqual([`/ui/runs/${traceId(2)}`, spanId(5)])
  expect(Math.round((Date.parse(param(page, 'to')) - Date.parse(param(page, 'from'))) / 60_000)).toBe(24 * 60)
  await expect(selectedStep(page)).toHaveText(/answer/)

  await page.getByRole('treeitem', { name: /notify/ }).click()
  expect(await share('Copy the step as text')).toBe('step: notify\n\nerror: Timeout: the mailer did not answer')
  await page.goto('/')
  expect(await share('Copy link'), 'all time has no end').not.toContain('to=')
})

test('a run in progress grows on screen', { tag: '@main' }, async ({ page, server }) => {
  const [root, first, second] = run(
    1,
    { project: 'growing' },
    { name: 'working' },
    { name: 'first', kind: 'generic' },
    { name: 'second', kind: 'generic' },
  )
  await ingest(server.url, { spans: [{ ...root, status: 'unset', end_time: undefined }, first] })
  await page.goto(`/ui/runs/${traceId(1)}?project=growing`)
  await expect(page.getByRole('treeitem')).toHaveText([/working.*open/, /first/])
  await ingest(server.url, { spans: [root, second] })
  await expect(page.getByRole('treeitem')).toHaveText([/working.*205 ms/, /first/, /second/])
  await expect(page.getByText('incomplete')).toHaveCount(0)
})

test('words deep inside a large tool result are brought into view', async ({ page, server }) => {
  const output = Array.from({ length: 2000 }, (_, i) => ({ line: i === 1500 ? 'first\nhinge' : `filler ${i}` }))
  await ingest(server.url, { spans: run(1, { project: 'large' }, { name: 'read', kind: 'tool_call', output }) })
  for (const tab of ['', 'raw']) {
    await page.goto(`/ui/runs/${traceId(1)}?project=large&q=hinge&tab=${tab}`)
    await expect(step(page).locator('mark')).toHaveText('hinge')
    await expect(step(page).locator('mark')).toBeInViewport()
  }
})

test('broken JSON and control characters are shown, not swallowed', async ({ page, server }) => {
  const input = '{"score": NaN, "note": "parcel lost"}'
  await ingest(server.url, { spans: run(1, { project: 'odd' }, { name: 'odd', input, output: 'before\0after' }) })
  await page.goto(`/ui/runs/${traceId(1)}?project=odd`)
  await expect(step(page).locator('.prose')).toHaveText([input, 'before␀after'])
})

test('a conversation and its details keep every digit and the order of keys', async ({ page, server }) => {
  const sent = '{"z":1.50,"10":0.12345678901234567890123,"2":1e400}'
  const spans = run(1, { project: 'exact' }, { name: 'rates', kind: 'tool_call', output: 'SENT', metadata: 'SENT' })
  await ingest(server.url, JSON.stringify({ spans }).replaceAll('"SENT"', sent))
  await page.goto(`/ui/runs/${traceId(1)}?project=exact`)
  await expect(step(page)).toContainText('{ "z": 1.50, "10": 0.12345678901234567890123, "2": 1e400 }')
  await page.goto(`/ui/runs/${traceId(1)}?project=exact&tab=details`)
  await expect(step(page).locator('section', { hasText: 'Metadata' }).locator('dt, dd')).toHaveText([
    'z',
    '1.50',
    '10',
    '0.12345678901234567890123',
    '2',
    '1e400',
  ])
})

test('words are marked wherever the search finds them', async ({ page, server }) => {
  const found = { Lieferung: 'Liefe\u00adrung', refund: 're\u2060fund', ガス: 'ｶﾞｽ', 창고: '창고'.normalize('NFD'), الله: 'ٱللَّه' }
  await ingest(server.url, { spans: run(1, { project: 'marks' }, { name: 'odd', output: Object.values(found).join(' and ') }) })
  for (const [typed, stored] of Object.entries(found)) {
    await page.goto(`/ui/runs/${traceId(1)}?project=marks&q=${typed}`)
    await expect(step(page).locator('mark')).toHaveText(stored)
  }
})

test('marks keep their place after emoji, escapes and JSON within JSON', async ({ page, server }) => {
  const output = { plain: '😀😀 "say"\n\\ hinge', nested: JSON.stringify({ note: 'é\t😀 "the" hinge broke' }) }
  await ingest(server.url, { spans: run(1, { project: 'escapes' }, { name: 'read', kind: 'tool_call', output }) })
  await page.goto(`/ui/runs/${traceId(1)}?project=escapes&search=hinge&tab=raw`)
  await expect(step(page).locator('mark')).toHaveText(['hinge', 'hinge'])
})

test('a tool’s image is shown and its PDF is saved, and a large call without a price is pointed out', async ({
  page,
  server,
}) => {
  const content = [
    { type: 'image', mimeType: 'image/png', data: pixel.split(',')[1] },
    { type: 'resource', resource: { uri: 'file:///note.pdf', mimeType: 'application/pdf', blob: btoa('%PDF-1.4 note') } },
  ]
  const call = (name, fields) => chat(name, [], say('assistant', 'Done.'), fields)
  const steps = [
    { name: 'draw', kind: 'tool_call', output: { content } },
    call('small'),
    call('huge', { model: 'home-made', usage: { input_tokens: 9e5 } }),
  ]
  await ingest(server.url, { spans: run(1, { project: 'media' }, { name: 'root' }, ...steps) })
  await page.goto(`/ui/runs/${traceId(1)}?project=media&span=${spanId(2)}`)
  await expect(step(page).getByRole('img', { name: 'Sent with this message' })).toHaveJSProperty('naturalWidth', 1)
  const [file] = await Promise.all([page.waitForEvent('download'), step(page).getByRole('link', { name: 'Save' }).click()])
  expect([file.suggestedFilename(), readFileSync(await file.path(), 'utf8')]).toEqual(['attachment.pdf', '%PDF-1.4 note'])
  await page.getByRole('button', { name: 'Largest without a price' }).click()
  await expect(selectedStep(page)).toHaveText(/huge/)
})

test('the list of keys holds those that work in the view', async ({ page }) => {
  await page.goto('/ui/overview')
  await page.getByRole('slider').first().waitFor()
  await page.keyboard.type('?')
  await expect(page.getByRole('dialog').locator('section').first().locator('kbd')).toHaveText(['f', 'c'])
})
