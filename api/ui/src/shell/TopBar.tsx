import type { Capabilities } from '@mcpd/sdk'
import { ChevronDown, Folder, Keyboard, KeyRound, type LucideIcon, Moon, Sun } from 'lucide-preact'
import { useState } from 'preact/hooks'
import { Menu } from '../components/Menu'
import { address, go, href, type Params, paths, useAddress } from '../lib/address'
import { useKeys } from '../lib/keys'
import { useStore } from '../lib/store'
import { theme, toggleTheme } from '../lib/theme'
import { forgetList } from '../search/trail'
import { useProjects } from '../server/capabilities'
import { apiKey, askForKey } from '../server/key'
import { Shortcuts } from './Shortcuts'
import { type View, viewAt, views } from './views'

function linkTo(view: View | undefined, more?: Params): string {
  const { from, to } = view?.windowed ? address.value.params : ({} as Params)
  return href(view?.path ?? paths.runs, { from, to, ...more })
}

function visit(view: View | undefined, more?: Params): void {
  forgetList()
  go(linkTo(view, more))
}

export function TopBar({ capabilities }: { capabilities?: Capabilities }) {
  const { view: current } = viewAt(useAddress().path)
  const key = useStore(apiKey)
  const dark = useStore(theme) === 'dark'
  const [helping, setHelping] = useState(false)
  const numbered = views.slice(0, 9)
  useKeys({ '?': () => setHelping(true), ...Object.fromEntries(numbered.map((view, i) => [i + 1, () => visit(view)])) })

  return (
    <header class="top-bar">
      <a class="brand row" href={href(paths.runs)} onClick={forgetList}>
        <img src="/ui/assets/icon.svg" alt="mcpd: all runs" width="22" height="22" />
        <span class="wide-only" aria-hidden="true">
          mcpd
        </span>
      </a>
      <nav class="tabs wide-only" aria-label="Views">
        {views.map((view) => (
          <a key={view.name} href={linkTo(view)} aria-current={view === current ? 'page' : undefined} onClick={forgetList}>
            {view.name}
          </a>
        ))}
      </nav>
      <Menu
        label={`View: ${current?.name ?? 'none'}`}
        class="button quiet view-menu"
        face={
          <>
            {current?.name ?? 'Views'} <ChevronDown />
          </>
        }
        choices={views.map((view) => ({ name: view.name, current: view === current, choose: () => visit(view) }))}
      />
      <div class="row push top-tools">
        {capabilities && <ProjectMenu project={capabilities.defaultProject} view={current} />}
        {key && <Tool label="Change the API key" icon={KeyRound} onClick={askForKey} />}
        <Tool label="Keyboard shortcuts" icon={Keyboard} class="wide-only" onClick={() => setHelping(true)} />
        <Tool label={dark ? 'Use the light theme' : 'Use the dark theme'} icon={dark ? Sun : Moon} onClick={toggleTheme} />
      </div>
      {helping && <Shortcuts views={numbered.map((view) => view.name)} onClose={() => setHelping(false)} />}
    </header>
  )
}

function ProjectMenu({ project, view }: { project: string; view?: View }) {
  const projects = [...new Set([...useProjects(), project])]
  const face = (
    <>
      <Folder />
      <bdi class="clip">{project}</bdi>
    </>
  )
  const choices = projects.map((name) => ({ name, current: name === project, choose: () => visit(view, { project: name }) }))
  return <Menu label={`Project: ${project}`} class="button quiet project" face={face} choices={choices} />
}

function Tool({
  label,
  icon: Icon,
  class: look = '',
  onClick,
}: {
  label: string
  icon: LucideIcon
  class?: string
  onClick(): void
}) {
  return (
    <button type="button" class={`button quiet icon ${look}`} aria-label={label} title={label} onClick={onClick}>
      <Icon />
    </button>
  )
}
