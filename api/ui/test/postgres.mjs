import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

// Debian keeps the server's programs off the PATH.
const debian = '/usr/lib/postgresql'
const program = (name) => (existsSync(debian) ? join(debian, readdirSync(debian).sort().at(-1), 'bin', name) : name)

/** Starts an empty Postgres, which listens only on a socket in its own folder. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), 'mcpd-postgres-'))
  const options = { cwd: folder }
  // Postgres refuses to run as root.
  if (process.getuid?.() === 0) {
    options.uid = Number(execFileSync('id', ['-u', 'nobody']))
    options.gid = Number(execFileSync('id', ['-g', 'nobody']))
    chownSync(folder, options.uid, options.gid)
  }
  execFileSync(program('initdb'), ['-D', folder, '-U', 'mcpd', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'], options)
  const child = spawn(program('postgres'), ['-D', folder, '-h', '', '-k', folder, '-F'], {
    ...options,
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  const exited = once(child, 'exit')
  let log = ''
  await new Promise((resolve, reject) => {
    child.stderr.on('data', (chunk) => {
      log += chunk
      if (log.includes('ready to accept connections')) resolve()
    })
    exited.then(() => reject(new Error(`Postgres ended before it listened:\n${log}`)), reject)
  })
  return {
    url: `postgres://mcpd@/postgres?host=${folder}`,
    async stop() {
      child.kill('SIGQUIT')
      await exited
      rmSync(folder, { recursive: true, force: true })
    },
  }
}
