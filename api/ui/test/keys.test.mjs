// Keys and projects: nothing that one of them read shows under another.
import { enterKey, expect, expectAccessible, holdReplies, ingest, param, rows, test, testFile, title } from './fixtures.mjs'
import { run, traceId } from './runs.mjs'

const [shop, bank, both, reader] = [
  'key-of-the-shop-alone',
  'key-of-the-bank-alone',
  'key-of-two-projects',
  'read-key-of-the-shop',
]

async function guardedServer(ownServer, refusals) {
  refusals.push(401, 403)
  const server = await ownServer('--config-file', testFile('keys.json'), '--disable-plugin', 'standard-scorers')
  const send = (key, n, name) => ingest(server.url, { spans: run(n, {}, { name }) }, { authorization: `Bearer ${key}` })
  await send(shop, 1, 'shop secret')
  await send(bank, 2, 'bank secret')
  return server.url
}

async function forgetKey(page) {
  await page.getByRole('button', { name: 'Change the API key' }).click()
  await page.getByRole('button', { name: 'Forget the current key' }).click()
}

test('after a change of key, neither Back nor a late reply shows the other key’s runs', async ({ page, ownServer, refusals }) => {
  await page.goto(await guardedServer(ownServer, refusals))
  await enterKey(page, shop)
  await expect(page.getByRole('button', { name: 'Project: shop' })).toBeVisible()
  await page.getByRole('link', { name: 'shop secret' }).click()
  await expect(title(page)).toHaveText('shop secret')
  await forgetKey(page)
  await page.goBack()
  await page.evaluate(() => {
    window.leaked = false
    const look = () => Object.assign(window, { leaked: window.leaked || document.body.textContent.includes('shop secret') })
    new MutationObserver(look).observe(document.body, { subtree: true, childList: true, characterData: true })
  })
  await enterKey(page, bank)
  await expect(rows(page)).toHaveText([/bank secret/])
  await expect(page.getByRole('button', { name: 'Project: bank' })).toBeVisible()

  const late = await holdReplies(page, /api\/traces/)
  const changeKey = async (key) => {
    await page.getByRole('button', { name: 'Change the API key' }).click()
    await page.keyboard.type(`${key}\n`)
  }
  await changeKey(shop)
  await late.asked
  await changeKey(bank)
  late.release()
  await expect(rows(page)).toHaveText([/bank secret/])
  expect(await page.evaluate(() => window.leaked)).toBe(false)
})

test('a remembered key that one tab forgets is gone from the others', async ({ page, context, ownServer, refusals }) => {
  const url = await guardedServer(ownServer, refusals)
  await page.goto(url)
  await page.getByLabel('Remember it').check()
  await enterKey(page, shop)
  await expect(rows(page)).toHaveText([/shop secret/])
  const other = await context.newPage()
  await other.goto(url)
  await expect(rows(other)).toHaveText([/shop secret/])
  await forgetKey(page)
  await expect(title(other)).toHaveText('This server needs a key')
  await expect(rows(other)).toHaveCount(0)
})

test('a write that needs another key asks for it, and keeps what was typed', async ({ page, ownServer, refusals }) => {
  await page.goto(`${await guardedServer(ownServer, refusals)}/ui/runs/${traceId(1)}`)
  await enterKey(page, 'wrong')
  await expect(page.getByRole('textbox', { name: 'API key' })).toHaveAttribute('aria-invalid', 'true')
  await expectAccessible(page)
  await enterKey(page, reader)
  await page.getByRole('textbox', { name: 'Comment' }).fill('Half a thought')
  await page.keyboard.press('Enter')
  await page.getByRole('button', { name: 'Use another key' }).click()
  await enterKey(page, shop)
  await expect(page.getByRole('textbox', { name: 'Comment' })).toHaveValue('Half a thought')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.locator('.assessment')).toHaveText([/Half a thought/])
  await expect(page.getByRole('button', { name: 'Run the scorers' }), 'no plugin scores').toHaveCount(0)
})

test('a key of two projects opens one, and offers the other in the same window', async ({ page, ownServer, refusals }) => {
  await page.goto(`${await guardedServer(ownServer, refusals)}/?from=-1h`)
  await enterKey(page, both)
  await expect(rows(page)).toHaveText([/bank secret/])
  await page.getByRole('button', { name: 'Project: bank' }).click()
  await page.getByRole('button', { name: 'shop' }).click()
  await expect(rows(page)).toHaveText([/shop secret/])
  expect(param(page, 'from')).toBe('-1h')
})

test('a key of two empty projects opens one, and offers the other', async ({ page, ownServer, refusals }) => {
  refusals.push(401, 403)
  await page.goto((await ownServer('--config-file', testFile('keys.json'))).url)
  await enterKey(page, both)
  await expect(page.getByText('No runs yet')).toBeVisible()
  await page.getByRole('button', { name: 'Project: bank' }).click()
  await expect(page.getByRole('dialog').getByRole('button')).toHaveText(['bank', 'shop'])
})
