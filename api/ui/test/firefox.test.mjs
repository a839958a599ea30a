// The main path in a stock Firefox. Playwright drives only its own build of it, so this uses Puppeteer, over WebDriver BiDi.
import { test } from '@playwright/test'
import { launch } from 'puppeteer-core'
import { startServer } from '../../../clients/typescript/test/server.mjs'
import { onPath } from '../playwright.config.mjs'
import { expect, ingest } from './fixtures.mjs'
import { run, supportDesk } from './runs.mjs'

const offline = {
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
  'toolkit.telemetry.enabled': false,
}

async function walk(page, url) {
  const texts = (selector) => page.$$eval(selector, (all) => all.map((element) => element.textContent).join('\n'))
  const see = (selector, text) => expect.poll(() => texts(selector), selector).toMatch(text)
  const click = (selector) => page.locator(selector).click()

  await test.step('a quote leads to the step that said it', async () => {
    await page.goto(url)
    await see('.histogram', /125 runs/)
    await page.keyboard.type('leave the Leeds depot\n')
    await see('.rows mark', /^leave the Leeds depot/)
    await click('.row-link')
    await see('[aria-selected=true]', /answer/)
    await see('.step mark', /leave the Leeds depot/)
    expect(await (await page.$('.step mark')).isIntersectingViewport()).toBe(true)
  })
  await test.step('a note is left, and the session is read', async () => {
    await page.keyboard.type('mToo bold\n')
    await see('.assessment', /Comment Too bold/)
    await click('::-p-text(Whole session)')
    await see('.turn', /Hello.*Where is my order/s)
  })
  await test.step('a menu filters a live list', async () => {
    await page.goto(`${url}/?live=on`)
    await click('.filters ::-p-text(Status)')
    await click('.popover ::-p-text(error)')
    await see('.list-end', /^1 run$/)
    await ingest(url, { spans: run(9, {}, { name: 'fresh', status: 'error' }) })
    await click('::-p-text(1 new run)')
    await see('.row-link', /^fresh\nlate parcel$/)
  })
  await test.step('the overview is drawn, and leads to its runs', async () => {
    await page.keyboard.type('5')
    await page.waitForSelector('.panel canvas')
    await click('.totals ::-p-text(Failed)')
    await see('.list-end', /^2 runs$/)
  })
}

test('the main path works in Firefox', async () => {
  test.slow()
  const executablePath = process.env.FIREFOX ?? onPath('firefox-esr', 'firefox')
  const server = await startServer()
  let browser
  try {
    await ingest(server.url, supportDesk())
    browser = await launch({
      browser: 'firefox',
      executablePath,
      extraPrefsFirefox: offline,
      timeout: 0,
      defaultViewport: { width: 1360, height: 860 },
    })
    const [page] = await browser.pages()
    const faults = []
    page.on('pageerror', (error) => faults.push(error.message))
    await walk(page, server.url)
    expect(faults).toEqual([])
  } finally {
    await browser?.close()
    await server.stop()
  }
})
