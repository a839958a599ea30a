// Starts the real binary, for this package's tests and the page's.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const binary = process.env.MCPD_BINARY ?? fileURLToPath(new URL('../../../bin/mcpd', import.meta.url))

async function launch(data, flags) {
  const listen = flags.includes('--listen') ? [] : ['--listen', '127.0.0.1:0']
  const child = spawn(binary, ['serve', '--data', data, ...listen, ...flags], { stdio: ['ignore', 'ignore', 'pipe'] })
  const exited = once(child, 'exit')
  let log = ''
  const url = await new Promise((resolve, reject) => {
    child.stderr.on('data', (chunk) => {
      log += chunk
      const listening = log.match(/listening.*?(http:\/\/[^\s"]+)["\s]/)
      if (listening) resolve(listening[1])
    })
    exited.then(() => reject(new Error(`mcpd ended before it listened:\n${log}`)), reject)
  })
  return { url, child, exited }
}

/** Serves a new data folder on a free port. `make build` makes the binary. */
export async function startServer(...flags) {
  const data = mkdtempSync(join(tmpdir(), 'mcpd-'))
  let running = await launch(data, flags)
  const { url } = running
  async function kill() {
    running.child.kill('SIGKILL')
    await running.exited
  }
  return {
    url,
    kill,
    /** Serves the same folder at the same address again, after kill. */
    async revive(...otherFlags) {
      running = await launch(data, ['--listen', new URL(url).host, ...otherFlags])
    },
    async stop() {
      await kill()
      rmSync(data, { recursive: true, force: true })
    },
  }
}
