// From a bad run to a dataset, and from two experiments to the cases that got worse.
import { execFileSync } from 'node:child_process'
import { binary } from '../../../clients/typescript/test/server.mjs'
import { expect, expectAccessible, ingest, test, title } from './fixtures.mjs'
import { run, traceId } from './runs.mjs'

test('runs become cases, and editing an answer changes nothing else', { tag: '@main' }, async ({ page, server }) => {
  const project = 'cases'
  const asking = (n) =>
    run(n, { project, user_id: n < 3 ? 'ana' : 'bo' }, { name: `run ${n}`, input: `Question ${n}`, output: 'Wrong' })
  await ingest(server.url, { spans: [1, 2, 3].flatMap(asking) })
  await page.goto(`/?project=${project}&user_id=ana`)
  await page.getByRole('button', { name: 'Add to dataset' }).click()
  await page.keyboard.type('regressions')
  await page.getByRole('button', { name: 'Add 2 runs' }).click()
  await expect(page.getByText('Added 2 cases')).toBeVisible()
  await page.goto(`/ui/runs/${traceId(3)}?project=${project}`)
  await expect(title(page)).toHaveText('run 3')
  await page.keyboard.type('aregressions\n')
  await expect(page.getByText('Added 1 case')).toBeVisible()

  const address = `${server.url}/v1/api/datasets/regressions/cases?project=${project}`
  const input = '{"b":12345678901234567891,"2":1.50}'
  await fetch(address, { method: 'POST', body: `{"cases":[{"id":"ledger","input":${input}}]}` })
  await page.getByRole('link', { name: 'Datasets' }).click()
  await page.getByRole('link', { name: 'regressions 4 cases' }).click()
  const card = (text) => page.getByRole('listitem').filter({ hasText: text })
  await card('ledger').getByRole('button', { name: 'Edit the answer' }).click()
  await page.keyboard.type('Balanced')
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(card('ledger').locator('.prose')).toHaveText('Balanced')
  expect(await (await fetch(address)).text()).toContain(`"input":${input},"expected":"Balanced"`)

  for (const name of ['Remove', 'Remove this case']) await card('Question 1').getByRole('button', { name, exact: true }).click()
  await expect(page.getByRole('listitem')).toHaveCount(3)
})

test('two experiments are compared, with the worse cases first and both answers', async ({ page, server }) => {
  const project = 'trials'
  const cases = Array.from({ length: 20 }, (_, i) => ({
    id: `case-${i}`,
    input: `${i < 12 ? 'hard' : 'easy'} ${i}`,
    expected: 'yes',
  }))
  await fetch(`${server.url}/v1/api/datasets/quiz/cases?project=${project}`, { method: 'POST', body: JSON.stringify({ cases }) })
  const env = { ...process.env, MCPD_ENDPOINT: server.url, MCPD_PROJECT: project }
  for (const [id, program] of Object.entries({ main: 'echo yes', broken: 'grep -q hard && echo no || echo yes' })) {
    execFileSync(binary, ['eval', 'quiz', '--experiment', id, '--scorer', 'exact_match', '--', 'sh', '-c', program], {
      env,
      stdio: 'pipe',
    })
  }

  await page.goto(`/ui/experiments?project=${project}`)
  await expect(page.getByRole('row', { name: /^broken/ })).toContainText(/quiz.*20.*0\.4$/)
  await page.getByRole('link', { name: 'broken' }).click()
  await page.getByLabel('with the baseline').selectOption('main')
  const comparison = page.getByRole('region', { name: 'Comparison' })
  await expect(comparison).toContainText('It is worse by more than chance')
  await expect(comparison.getByRole('row', { name: /^exact_match/ })).toContainText(/Worse.*1.*0\.4.*−0\.\d+ and −0\.\d+/)
  await expect(comparison.getByRole('listitem').first()).toContainText(/hard.*worse.*Baseline.*yes.*Candidate.*no/s)
  await expectAccessible(page)
  await comparison.getByRole('link', { name: 'Candidate' }).first().click()
  await expect(page.getByRole('region', { name: 'Selected step' })).toContainText('hard')
})
