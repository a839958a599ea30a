import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'

test('the client has not fallen behind the OpenAPI document', () => {
  const fresh = execFileSync(process.execPath, ['scripts/generate.mjs'], { encoding: 'utf8' })
  assert.ok(readFileSync('src/generated.ts', 'utf8') === fresh, 'src/generated.ts is stale: run `make generate`')
})
