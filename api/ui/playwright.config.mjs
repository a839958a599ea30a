import { spawnSync } from 'node:child_process'
import { defineConfig } from '@playwright/test'

/** The first of some programs that is on the PATH. Without any, starting the browser fails under the first name. */
export function onPath(...names) {
  const paths = names.map((name) => spawnSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).stdout.trim())
  return paths.find(Boolean) ?? names[0]
}

const chromium = {
  launchOptions: { executablePath: process.env.CHROMIUM ?? onPath('chromium', 'google-chrome'), args: ['--disable-quic'] },
  permissions: ['clipboard-read', 'clipboard-write'],
}

const tests = 'test/*.test.mjs'

export default defineConfig({
  workers: 2,
  forbidOnly: !!process.env.CI,
  timeout: process.env.CI ? 240_000 : 60_000,
  expect: { timeout: process.env.CI ? 30_000 : 10_000 },
  reporter: 'list',
  projects: [
    { name: 'test', testMatch: tests, use: chromium },
    { name: 'test-postgres', testMatch: tests, grep: /@main/, use: { ...chromium, backend: 'postgres' } },
    { name: 'bench', testMatch: 'test/*.bench.mjs', use: chromium },
  ],
  use: {
    actionTimeout: process.env.CI ? 60_000 : 15_000,
    viewport: { width: 1360, height: 860 },
    timezoneId: 'Europe/Paris',
  },
})
