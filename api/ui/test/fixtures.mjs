import { fileURLToPath } from 'node:url'
import AxeBuilder from '@axe-core/playwright'
import { test as base, expect } from '@playwright/test'
import { startServer } from '../../../clients/typescript/test/server.mjs'
import { startPostgres } from './postgres.mjs'
import { supportDesk } from './runs.mjs'

export { expect }

/** The path of a file beside the tests. */
export const testFile = (name) => fileURLToPath(new URL(name, import.meta.url))

/** Sends a batch, given as an object or as JSON text. */
export async function ingest(url, batch, headers = {}) {
  const body = typeof batch === 'string' ? batch : JSON.stringify(batch)
  const reply = await fetch(`${url}/v1/ingest`, {
    method: 'POST',
    body,
    headers: { 'content-type': 'application/json', ...headers },
  })
  expect(await reply.json()).toMatchObject({ rejected: 0 })
}

export const test = base.extend({
  backend: ['embedded', { option: true, scope: 'worker' }],
  server: [
    async ({ backend }, use) => {
      const postgres = backend === 'postgres' ? await startPostgres() : undefined
      const server = await startServer(
        '--config-file',
        testFile('config.json'),
        ...(postgres ? ['--postgres-url', postgres.url] : []),
      )
      await ingest(server.url, supportDesk())
      await use(server)
      await server.stop()
      await postgres?.stop()
    },
    { scope: 'worker', timeout: 120_000 },
  ],
  baseURL: ({ server }, use) => use(server.url),

  /** Starts servers that are the test's alone. */
  ownServer: async ({ page }, use) => {
    const started = []
    await use(async (...flags) => {
      started.push(await startServer(...flags))
      return started.at(-1)
    })
    for (const tab of page.context().pages()) await tab.goto('about:blank')
    for (const server of started) await server.stop()
  },

  /** The statuses of the refusals that a test means to provoke, and 'outage' for no answer. Chromium logs each as a console error. */
  refusals: ({ browserName: _ }, use) => use([]),

  /** A page that fails its test on any console error, and on any request to another host. */
  page: async ({ page, refusals }, use) => {
    const faults = []
    page.on('pageerror', (error) => faults.push(error.stack))
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()))
    page.on('request', (request) => {
      const url = request.url()
      const own = request.isNavigationRequest() || url.startsWith('data:') || new URL(url).origin === new URL(page.url()).origin
      if (!own) faults.push(`requested ${url}`)
    })
    await use(page)
    const signs = refusals.map((status) => (status === 'outage' ? 'net::ERR_' : `status of ${status}`))
    expect(faults.filter((fault) => !signs.some((sign) => fault.includes(sign)))).toEqual([])
  },
})

/** axe is slow, and would say the same on another backend or browser, so it runs in one project only. */
export async function expectAccessible(page) {
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0)
  if (test.info().project.name !== 'test') return
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze()
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))).toEqual([])
}

export const searchBox = (page) => page.getByRole('searchbox')
export const rows = (page) => page.locator('.rows tbody tr:not(.group-heading)')
export const selectedStep = (page) => page.getByRole('treeitem', { selected: true })
export const step = (page) => page.getByRole('region', { name: 'Selected step' })
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText())
export const param = (page, name) => new URL(page.url()).searchParams.get(name)
export const title = (page) => page.getByRole('heading', { level: 1 })

export async function enterKey(page, key) {
  await page.getByRole('textbox', { name: 'API key' }).fill(key)
  await page.keyboard.press('Enter')
}

/** Holds back the replies to some requests until release is called. asked resolves when the first is held. */
export async function holdReplies(page, url) {
  let [release, onAsked] = []
  const released = new Promise((resolve) => {
    release = resolve
  })
  const asked = new Promise((resolve) => {
    onAsked = resolve
  })
  await page.route(url, async (route) => {
    onAsked()
    await released
    await route.continue()
  })
  return { asked, release }
}
