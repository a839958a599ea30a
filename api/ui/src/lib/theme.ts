import { Store } from './store'

type Theme = 'light' | 'dark'

const prefersDark = matchMedia('(prefers-color-scheme: dark)')
const system = (): Theme => (prefersDark.matches ? 'dark' : 'light')
const chosen = (): Theme => (localStorage.getItem('mcpd.theme') as Theme | null) ?? system()

export const theme = new Store(chosen())

function apply(): void {
  document.documentElement.dataset.theme = chosen()
  theme.value = chosen()
}

export function followTheme(): void {
  prefersDark.addEventListener('change', apply)
  apply()
}

/** Choosing the system's own theme goes back to following the system. */
export function toggleTheme(): void {
  const next = theme.value === 'dark' ? 'light' : 'dark'
  if (next === system()) localStorage.removeItem('mcpd.theme')
  else localStorage.setItem('mcpd.theme', next)
  apply()
}

/** The colour that a CSS variable has now, for drawing on a canvas. */
export function colour(name: string): string {
  const probe = document.body.appendChild(document.createElement('i'))
  probe.style.color = `var(--${name})`
  const value = getComputedStyle(probe).color
  probe.remove()
  return value
}
