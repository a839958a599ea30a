// Builds dist, and records in sources.sha256 what it was built from so that a Go test can tell when it is stale.
import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { build } from 'esbuild'

rmSync('dist', { recursive: true, force: true })
const { metafile } = await build({
  entryPoints: ['src/main.tsx', 'src/index.html', 'src/icon.svg'],
  loader: { '.html': 'copy', '.svg': 'copy' },
  outdir: 'dist',
  bundle: true,
  minify: true,
  format: 'esm',
  target: ['chrome123', 'firefox128', 'safari17.5'],
  legalComments: 'none',
  metafile: true,
})
const inputs = Object.keys(metafile.inputs).sort()

const packages = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []))
const licences = [...packages].map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name))
  return `# ${folder.split('node_modules/').at(-1)}\n\n${readFileSync(`${folder}/${file}`, 'utf8').trim()}\n`
})
writeFileSync('dist/licenses.txt', licences.join('\n'))

const sources = ['build.mjs', 'package-lock.json', 'tsconfig.json', ...inputs.filter((path) => !path.includes('node_modules'))]
const sha256 = (path) => createHash('sha256').update(readFileSync(path)).digest('hex')
writeFileSync('sources.sha256', sources.map((path) => `${sha256(path)}  ${path}\n`).join(''))
