// From a customer's quote to the step that said it.
import { expect, expectAccessible, ingest, param, rows, searchBox, selectedStep, step, test } from './fixtures.mjs'
import { run, spanId, traceId } from './runs.mjs'

const quote = 'can’t leave the Leeds depot'

async function paste(page, text) {
  await page.evaluate((pasted) => navigator.clipboard.writeText(pasted), text)
  await page.keyboard.press('ControlOrMeta+v')
  await page.keyboard.press('Enter')
}

test('a quote pasted on load, with curly quotes and line breaks, finds its run', async ({ page }) => {
  await page.goto('/')
  await expect(searchBox(page)).toBeFocused()
  await paste(page, "“Your parcel can't leave\r\nthe Leeds\ndepot”")
  await expect(rows(page)).toHaveText([/late parcel/])
  await expectAccessible(page)
})

test('a pasted trace id or traceparent opens that run, and other hex is searched for', async ({ page }) => {
  for (const [text, name] of [
    [` ${traceId(2).toUpperCase()}\n`, /notify/],
    [`00-${traceId(2)}-${spanId(4)}-01`, /track/],
  ]) {
    await page.goto('/')
    await expect(searchBox(page)).toBeFocused()
    await paste(page, text)
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('late parcel')
    await expect(selectedStep(page)).toHaveText(name)
  }
  await page.goto('/')
  await searchBox(page).fill(traceId(0xdead))
  await page.keyboard.press('Enter')
  await expect(page.getByRole('heading', { name: /No runs match/ })).toBeVisible()
})

test('an input method enters its word once', async ({ page }) => {
  await page.goto('/')
  await expect(searchBox(page)).toBeFocused()
  const browser = await page.context().newCDPSession(page)
  await browser.send('Input.imeSetComposition', { text: 'tuikuan', selectionStart: 7, selectionEnd: 7 })
  await browser.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'ArrowDown', windowsVirtualKeyCode: 229 })
  await expect(searchBox(page)).toBeFocused()
  await browser.send('Input.insertText', { text: '退款' })
  await page.keyboard.press('Enter')
  await expect(rows(page)).toHaveText([/chinese/])
  await expect(searchBox(page)).toHaveValue('退款')
  await expect(rows(page).locator('mark')).toHaveText(['退款'])
})

test('each row says who said the words, and in which step', async ({ page }) => {
  await page.goto('/?q=leeds')
  await expect(rows(page).locator('.said')).toHaveText([/assistant.*answer/i, /user/i])
  await expect(rows(page).locator('mark')).toHaveText(['Leeds', 'Leeds'])
})

test('word for word comes first and is counted apart, and what differs is shown', { tag: '@main' }, async ({ page, server }) => {
  const said = [
    'Your refund has not been approved.',
    'Your refund has been approved.',
    'Approved: your refund has been sent.',
    'Your refunds were approved yesterday.',
    'We open at nine.',
  ]
  await ingest(server.url, {
    spans: said.flatMap((output, i) => run(i + 1, { project: 'groups', minutesAgo: i }, { name: `run ${i + 1}`, output })),
  })
  await page.goto('/?project=groups')
  await searchBox(page).fill('Your refund has been approved')
  await page.keyboard.press('Enter')
  await expect(page.locator('.rows tbody tr')).toHaveText([
    /^Word for word 1/,
    /run 2/,
    /^All the words.* 2/,
    /run 1/,
    /run 3/,
    /./,
    /run 4/,
  ])
  await expect(rows(page).nth(1).locator('ins')).toHaveText('not')
  const histogram = page.locator('.histogram')
  await expect(histogram).toContainText('1 run word for word')
  await expectAccessible(page)

  await page.getByRole('link', { name: 'All the words 3' }).click()
  await expect(rows(page)).toHaveCount(3)
  await expect(histogram).toContainText('3 runs with all the words')
  await page.getByRole('link', { name: 'Word for word 1' }).click()
  await expect(rows(page)).toHaveText([/run 2/])
  await expect(searchBox(page)).toHaveValue('Your refund has been approved')
})

test('a misremembered complaint lands on the step that said it', { tag: '@main' }, async ({ page }) => {
  await page.goto('/')
  await searchBox(page).fill(
    'Hi, you told me my parcel cant leave the Leeds depott until Friday and you would refund postage. Ana',
  )
  await page.keyboard.press('Enter')
  await expect(rows(page).first()).toContainText(/late parcel.*Differs.*depott\s*depot/s)
  await expect(page.locator('.histogram')).toContainText('1 closest run')
  await page.getByRole('link', { name: 'late parcel' }).click()
  await expect(selectedStep(page)).toHaveText(/answer/)
  await expect(step(page).locator('mark', { hasText: 'Leeds depot' })).toBeInViewport()
})

test('no results name the word at fault, and one click drops it', async ({ page }) => {
  await page.goto('/?q=Leeds+zeppelin')
  await expectAccessible(page)
  await page.getByRole('link', { name: /Search without.*zeppelin/ }).click()
  await expect(rows(page)).toHaveCount(2)
  await expect(searchBox(page)).toHaveValue('Leeds')
  await page.goto('/ui/logs?search=zeppelin')
  await expect(page.locator('.blank')).toContainText(/Nothing here holds.*zeppelin/)
})

test('no results offer a wider window', async ({ page }) => {
  await page.goto('/?search=depot&from=-15m')
  await page.getByRole('link', { name: 'Search all time' }).click()
  await expect(rows(page)).toHaveText([/late parcel/])
})

test('a masked address is named, and leads to the runs that mention it', async ({ page, server }) => {
  const from = (n, address) => run(n, { project: 'masked', minutesAgo: n }, { name: `run ${n}`, input: `Write to ${address}` })
  await ingest(server.url, { spans: [...from(1, 'bo@example.org'), ...from(2, 'ana@example.org')] })
  await page.goto('/?project=masked&search=Write+to+ana@example.org')
  await expect(rows(page)).toHaveCount(2)
  await expect(page.locator('.note')).toHaveText([/ana@example.org was left out of the search/])
  await page.getByRole('link', { name: 'Only runs that mention it' }).click()
  await expect(rows(page)).toHaveText([/run 2/])
})

test('a run opens on the step that first said the words, scrolled to them', { tag: '@main' }, async ({ page }) => {
  await page.goto(`/?q=${quote}`)
  await rows(page).getByRole('link', { name: 'late parcel' }).click()
  await expect(selectedStep(page)).toHaveText(/answer/)
  await expect(step(page).locator('mark').last()).toHaveText(quote)
  await expect(step(page).locator('mark').last()).toBeInViewport()
  await expect(page.getByText('Match 1 of 2')).toBeVisible()
  await expectAccessible(page)

  await page.keyboard.press('n')
  await expect(selectedStep(page)).toHaveText(/follow up/)
  await expect(step(page).getByText('I have noted the dent.')).toBeAttached()
  await expect(step(page).locator('mark').last(), 'the replayed message is unfolded').toBeInViewport()
  await page.getByRole('button', { name: 'Previous match' }).click()
  await expect(selectedStep(page)).toHaveText(/answer/)

  await page.goBack()
  await expect(rows(page).getByRole('link', { name: 'late parcel' })).toBeFocused()
  expect(param(page, 'q')).toBe(quote)
})

test('words are marked as the server matches them', async ({ page }) => {
  await page.goto(`/ui/runs/${traceId(3)}?q=RESUME`)
  await expect(step(page).locator('mark')).toHaveText(['résumé'])
})
