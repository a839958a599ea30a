// The address is the page's state: whatever changes a view goes through it, so that Back undoes.
import { Store, useStore } from './store'

/** An address's parameters. They carry the API's own names. */
export type Params = Record<string, string | undefined>

export const paths = {
  runs: '/',
  run: (traceId: string) => `/ui/runs/${traceId}`,
  sessions: '/ui/sessions',
  session: (sessionId: string) => `/ui/sessions/${encodeURIComponent(sessionId)}`,
  steps: '/ui/steps',
  logs: '/ui/logs',
  overview: '/ui/overview',
  views: '/ui/views',
  view: (name: string) => `/ui/views/${encodeURIComponent(name)}`,
  datasets: '/ui/datasets',
  dataset: (name: string) => `/ui/datasets/${encodeURIComponent(name)}`,
  experiments: '/ui/experiments',
  plugins: '/ui/plugins',
}

interface Address {
  path: string
  params: Params
  /** It was reached by Back or Forward. */
  fromHistory?: boolean
}

function read(): Address {
  const given = [...new URLSearchParams(location.search)].filter(([, value]) => value.trim() !== '')
  return { path: location.pathname, params: Object.fromEntries(given) }
}

export const address = new Store(read())

export const useAddress = (): Address => useStore(address)

export const paramsOf = (query: string): Params => Object.fromEntries(new URLSearchParams(query))

export const queryOf = (params: Params): string =>
  new URLSearchParams(Object.entries(params).filter((entry): entry is [string, string] => !!entry[1])).toString()

/** The address of a view, in the current project and time zone unless params names others. */
export function href(path: string, params: Params = {}): string {
  const { project, tz } = address.value.params
  const query = queryOf({ project, tz, ...params })
  return query ? `${path}?${query}` : path
}

/** The current address with some parameters changed, or removed where undefined. */
export const hrefWith = (changes: Params): string => href(address.value.path, { ...address.value.params, ...changes })

export function go(to: string, { replace = false } = {}): void {
  const same = to === location.pathname + location.search
  history[replace || same ? 'replaceState' : 'pushState'](null, '', to)
  address.value = read()
}

export const change = (changes: Params): void => go(hrefWith(changes))

/** The parameters that say which rows, rather than how the page shows them. */
export const filtersOf = (params: Params): Params => without(params, 'project', 'tz', 'live', 'group_by')

export function without(params: Params, ...names: string[]): Params {
  return Object.fromEntries(Object.entries(params).filter(([name]) => !names.includes(name)))
}

/** Makes Back and plain clicks on links change the view without loading the page again. */
export function followLinks(): void {
  addEventListener('popstate', () => {
    address.value = { ...read(), fromHistory: true }
  })
  addEventListener('click', (event) => {
    const link = (event.target as Element).closest('a')
    const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey
    if (!link || modified || event.defaultPrevented || link.target || link.origin !== location.origin) return
    event.preventDefault()
    go(link.pathname + link.search, { replace: link.hasAttribute('data-replace') })
  })
}
