import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { test } from 'node:test'
import { Mcpd } from '../dist/index.js'
import { startServer } from './server.mjs'
import { span } from './spans.mjs'

test('the tarball, installed into an empty folder, type-checks and runs the examples', async (t) => {
  const [key, project] = ['key-for-the-examples', 'shop']
  const server = await startServer('--admin-key', key)
  const folder = mkdtempSync(join(tmpdir(), 'mcpd-sdk-'))
  t.after(() => rmSync(folder, { recursive: true }))
  t.after(server.stop)
  const refunds = Array.from({ length: 150 }, (_, i) => span(i + 2, { output: 'Your refund is on its way.' }))
  const failed = span(1, { name: 'support', status: 'error', output: 'It is at the Leeds depot.' })
  await new Mcpd({ endpoint: server.url, apiKey: key, project }).ingest({ spans: [failed, ...refunds] })

  const env = { ...process.env, MCPD_ENDPOINT: server.url, MCPD_API_KEY: key, MCPD_PROJECT: project }
  const run = (command, ...args) => execFileSync(command, args, { cwd: folder, env, encoding: 'utf8' }).trim()
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}')
  // dist is built already, and the other tests are reading it.
  const tarball = run('npm', 'pack', '--silent', '--ignore-scripts', resolve('.'))
  run('npm', 'install', '--silent', '--prefer-offline', '--no-audit', `./${tarball}`)
  cpSync('examples', folder, { recursive: true })
  run(resolve('node_modules/.bin/tsc'), '--strict', '--module', 'nodenext', '--target', 'es2022', 'failed-runs.ts', 'paging.ts')

  assert.equal(run('node', 'failed-runs.js'), `${failed.traceId} support error`)
  assert.deepEqual(run('node', 'paging.js').split('\n').sort(), refunds.map(({ traceId }) => `${traceId} not priced`).sort())
})
