import { fileURLToPath } from 'node:url'
import AxeBuilder from '@axe-core/playwright'
import { test as base, expect } from '@playwright/test'
import { startServer } from '../../../clients/typescript/test/server.mjs'
import { supportDesk } from './runs.mjs'

export { expect, startServer }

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
  server: [
    async ({ browserName: _ }, use) => {
      const server = await startServer('--config-file', fileURLToPath(new URL('config.json', import.meta.url)))
      await ingest(server.url, supportDesk())
      await use(server)
      await server.stop()
    },
    { scope: 'worker' },
  ],
  baseURL: ({ server }, use) => use(server.url),

  /** The statuses of the refusals that a test means to provoke. Chromium logs each as a console error. */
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
    expect(faults.filter((fault) => !refusals.some((status) => fault.includes(`status of ${status}`)))).toEqual([])
  },
})

export async function expectAccessible(page) {
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0)
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze()
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))).toEqual([])
}

export const searchBox = (page) => page.getByRole('searchbox')
export const rows = (page) => page.locator('.rows tbody tr')
export const selectedStep = (page) => page.getByRole('treeitem', { selected: true })
export const step = (page) => page.getByRole('region', { name: 'Selected step' })
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText())
export const param = (page, name) => new URL(page.url()).searchParams.get(name)
