// Leaving, changing and removing scores, thumbs and notes.
import { expect, ingest, rows, test } from './fixtures.mjs'
import { run, traceId } from './runs.mjs'

const lines = (page) => page.locator('.assessment')

async function openRun(page, server, project, filters = '') {
  await ingest(server.url, { spans: run(1, { project }, { name: 'reviewed', input: 'Hello', output: 'Good morning.' }) })
  await page.goto(`/?project=${project}${filters}`)
  await page.getByRole('link', { name: 'reviewed' }).click()
}

async function save(page, fields) {
  for (const [label, text] of Object.entries(fields)) await page.getByRole('textbox', { name: label }).fill(text)
  await page.keyboard.press('Enter')
}

test('a second score or thumb replaces the first, and the list’s row follows', { tag: '@main' }, async ({ page, server }) => {
  await openRun(page, server, 'scored', '&has_feedback=false')
  await save(page, { Score: '0.2' })
  await expect(lines(page)).toHaveText([/review 0.2/])
  await save(page, { Score: '0.9996', Comment: 'Nearly right' })
  await expect(lines(page)).toHaveText([/review 0.9996/, /Nearly right/])
  // By key, since the first thumb's line moves the buttons from under a click.
  for (const name of ['Thumbs up', 'Thumbs down']) await page.getByRole('button', { name, exact: true }).press('Enter')
  await expect(lines(page)).toHaveText([/review 0.9996/, /Nearly right/, /Thumbs down/])

  await page.getByRole('textbox', { name: 'Comment' }).focus()
  for (const _ of ['leaves the field', 'leaves the run']) await page.keyboard.press('Escape')
  await expect(rows(page)).toHaveText([/reviewed.*2no longer matches.*0.9996/s])
})

test('trying again after a reply was lost stores everything once', async ({ page, server, refusals }) => {
  refusals.push('outage')
  await openRun(page, server, 'retried')
  const loseReply = async (route) => {
    await route.fetch()
    await route.abort()
  }
  await page.route(/api\/feedback/, loseReply, { times: 1 })
  await save(page, { Score: '0.5', Comment: 'Sent to billing' })
  await expect(page.getByRole('alert')).toContainText('cannot reach')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('textbox', { name: 'Comment' })).toHaveValue('')
  const stored = await (await fetch(`${server.url}/v1/api/traces/${traceId(1)}?project=retried&include=scores,feedback`)).json()
  expect([stored.scores.length, stored.feedback.length]).toEqual([1, 1])
})

test('a note is changed, and what a reviewer left is removed', { tag: '@main' }, async ({ page, server }) => {
  await openRun(page, server, 'retracted')
  await save(page, { Score: '0.2', Comment: 'Too curt' })
  await page.getByRole('button', { name: 'Change this comment' }).click()
  await expect(page.getByRole('textbox', { name: 'Comment' })).toHaveValue('Too curt')
  await save(page, { Comment: 'Too long' })
  await expect(lines(page)).toHaveText([/review 0.2/, /Too long/])
  for (const name of ['Remove this comment', 'Remove the score review']) await page.getByRole('button', { name }).click()
  await expect(lines(page)).toHaveCount(0)

  await page.getByRole('button', { name: 'Run the scorers' }).click()
  await expect(page.locator('.scores')).toContainText('no_errors')
  await expect(lines(page), 'a scorer that does not apply gives no score').toHaveCount(0)
})
