import { execSync } from 'node:child_process'
import { defineConfig } from '@playwright/test'

const executablePath =
  process.env.CHROMIUM ?? execSync('command -v chromium || command -v google-chrome', { encoding: 'utf8' }).trim()

export default defineConfig({
  workers: 1,
  forbidOnly: !!process.env.CI,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  projects: [
    { name: 'test', testMatch: 'test/*.test.mjs' },
    { name: 'bench', testMatch: 'test/*.bench.mjs' },
  ],
  use: {
    launchOptions: { executablePath },
    viewport: { width: 1360, height: 860 },
    timezoneId: 'Europe/Paris',
    permissions: ['clipboard-read', 'clipboard-write'],
  },
})
