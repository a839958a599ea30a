import { execSync } from 'node:child_process'
import { defineConfig } from '@playwright/test'

const executablePath =
  process.env.CHROMIUM ?? execSync('command -v chromium || command -v google-chrome', { encoding: 'utf8' }).trim()

export default defineConfig({
  workers: 1,
  forbidOnly: !!process.env.CI,
  timeout: process.env.CI ? 240_000 : 60_000,
  expect: { timeout: process.env.CI ? 30_000 : 8000 },
  reporter: 'list',
  projects: [
    { name: 'test', testMatch: 'test/*.test.mjs' },
    { name: 'bench', testMatch: 'test/*.bench.mjs' },
  ],
  use: {
    actionTimeout: process.env.CI ? 60_000 : 15_000,
    launchOptions: { executablePath },
    viewport: { width: 1360, height: 860 },
    timezoneId: 'Europe/Paris',
    permissions: ['clipboard-read', 'clipboard-write'],
  },
})
