// Prints how long a run of 3,000 steps takes to become usable, and how long a key takes to move through it.
import { expect, ingest, step, test } from './fixtures.mjs'
import { longRun, traceId } from './runs.mjs'

const median = (values) => Math.round(values.toSorted((a, b) => a - b)[values.length >> 1])

test('a run of 3,000 steps', async ({ page, server }) => {
  await ingest(server.url, longRun(1, 'long', 3000))
  await page.addInitScript(() => {
    // Resolves with the time at which the frame that shows an element has been painted.
    window.painted = async (selector) => {
      while (!document.querySelector(selector)) await new Promise(requestAnimationFrame)
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
      return performance.now()
    }
    window.usable = window.painted('.step-body mark')
  })

  // Unlike the clock, the page's own CPU time says little about what else the machine is doing.
  const browser = await page.context().newCDPSession(page)
  await browser.send('Performance.enable', { timeDomain: 'threadTicks' })
  const cpu = async () =>
    1000 * (await browser.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value

  const [opening, working] = [[], []]
  for (let i = 0; i < 7; i++) {
    await page.goto(`/ui/runs/${traceId(1)}?project=long&q=needle`)
    opening.push(await page.evaluate(() => window.usable))
    working.push(await cpu())
    await expect(step(page)).toContainText('Here is the needle.')
  }
  const moving = await page.evaluate(async () => {
    const times = []
    for (let turn = 2997; turn > 2947; turn--) {
      const pressed = performance.now()
      document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key: 'k', bubbles: true }))
      times.push((await window.painted(`[aria-selected=true] [title="turn ${turn}"]`)) - pressed)
    }
    return times
  })
  console.log(`from navigation to the matching words on screen: first ${Math.round(opening[0])} ms, median ${median(opening)} ms`)
  console.log(`the page's own CPU time in that: median ${median(working)} ms`)
  console.log(`from a key to the next row selected: median ${median(moving)} ms`)
})
