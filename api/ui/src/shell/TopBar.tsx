import { Folder, Keyboard, KeyRound, Moon, Sun } from 'lucide-preact'
import { useState } from 'preact/hooks'
import { Menu } from '../components/Menu'
import { go, href, paths, useAddress } from '../lib/address'
import { useKeys } from '../lib/keys'
import { useRequest } from '../lib/request'
import { api, apiKey, askingForKey } from '../lib/server'
import { useStore } from '../lib/store'
import { theme, toggleTheme } from '../lib/theme'
import { forgetList } from '../search/trail'
import { Shortcuts } from './Shortcuts'

const sections = { Runs: paths.runs, Steps: paths.steps, Logs: paths.logs, Overview: paths.overview, Plugins: paths.plugins }

export function TopBar({ project }: { project?: string }) {
  const { path, params } = useAddress()
  const key = useStore(apiKey)
  const dark = useStore(theme) === 'dark'
  const [helping, setHelping] = useState(false)
  const projects = useRequest([key, project], async (signal) => (project ? api().listProjects({}, { signal }) : [])).data ?? []

  const section = path.startsWith('/ui/runs') ? paths.runs : path
  const within = (to: string) => href(to, to === paths.plugins ? {} : { from: params.from, to: params.to })
  const visit = (to: string) => () => {
    forgetList()
    go(within(to))
  }
  useKeys({ '?': () => setHelping(true), ...Object.fromEntries(Object.values(sections).map((to, i) => [i + 1, visit(to)])) })

  return (
    <header class="top-bar">
      <a class="brand row" href={href(paths.runs)} onClick={forgetList}>
        <img src="/ui/assets/icon.svg" alt="mcpd: all runs" width="22" height="22" />
        <span class="wide-only" aria-hidden="true">
          mcpd
        </span>
      </a>
      <nav class="tabs" aria-label="Views">
        {Object.entries(sections).map(([name, to]) => (
          <a key={to} href={within(to)} aria-current={to === section ? 'page' : undefined} onClick={forgetList}>
            {name}
          </a>
        ))}
      </nav>
      <div class="row push top-tools">
        {projects.some((name) => name !== project) && (
          <Menu
            label={`Project: ${project}`}
            class="button quiet"
            face={
              <>
                <Folder />
                <bdi class="clip wide-only">{project}</bdi>
              </>
            }
            choices={projects.map((name) => ({
              name,
              current: name === project,
              choose: () => go(href(section, { project: name })),
            }))}
          />
        )}
        {key && (
          <button
            type="button"
            class="button quiet icon"
            aria-label="Change the API key"
            title="Change the API key"
            onClick={() => {
              askingForKey.value = true
            }}
          >
            <KeyRound />
          </button>
        )}
        <button
          type="button"
          class="button quiet icon wide-only"
          aria-label="Keyboard shortcuts"
          title="Keyboard shortcuts (?)"
          onClick={() => setHelping(true)}
        >
          <Keyboard />
        </button>
        <button
          type="button"
          class="button quiet icon"
          aria-label={dark ? 'Use the light theme' : 'Use the dark theme'}
          title="Light or dark"
          onClick={toggleTheme}
        >
          {dark ? <Sun /> : <Moon />}
        </button>
      </div>
      {helping && <Shortcuts onClose={() => setHelping(false)} />}
    </header>
  )
}
