import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { filtersOf, hrefWith, useAddress } from '../lib/address'
import { api } from '../lib/server'
import type { Reply, Source } from './source'
import { rememberList, trail } from './trail'

interface State<Row> {
  /** The query that the rest answers. */
  key?: string
  first?: Reply
  /** When the first page was asked for, by this browser's clock. */
  askedAt?: number
  rows: Row[]
  cursor?: string
  error?: unknown
}

export interface List<Row> extends State<Row> {
  /** The rows are still those of the previous query. */
  loading: boolean
  more(): void
  reload(): void
  /** Changes rows where they stand. */
  update(change: (row: Row) => Row): void
}

/** The rows that the address asks for, page after page. Coming back from a run finds them as they were left. */
export function useList<Row>(source: Source<Row>): List<Row> {
  const { path, params } = useAddress()
  const filters = filtersOf(params)
  const key = JSON.stringify([path, params.project, filters])
  const [kept] = useState(trail?.key === key && trail.visited ? trail : undefined)
  const [state, setState] = useState((kept?.state ?? { rows: [] }) as State<Row>)
  const pending = useRef<AbortController | undefined>(undefined)

  async function load(cursor?: string): Promise<void> {
    pending.current?.abort()
    pending.current = new AbortController()
    const { signal } = pending.current
    const askedAt = Date.now()
    try {
      const reply: Reply = await api()[source.operation]({ ...filters, ...source.detail, cursor }, { signal })
      if (signal.aborted) return
      setState((held) => {
        // A row whose sort value changed between two pages can come twice.
        const rows = new Map([...(cursor ? held.rows : []), ...(source.rows(reply) ?? [])].map((row) => [source.id(row), row]))
        return {
          ...(cursor ? held : { key, first: reply, askedAt }),
          rows: [...rows.values()],
          cursor: reply.page.nextCursor,
          error: undefined,
        }
      })
    } catch (error) {
      if (signal.aborted) return
      setState((held) => (cursor ? { ...held, error } : { key, rows: [], error }))
    }
    pending.current = undefined
  }

  // At once, or a reply to the last question could land after Back and pass for the answer to this one.
  useLayoutEffect(() => {
    if (state.key !== key) load()
    return () => {
      pending.current?.abort()
      pending.current = undefined
    }
  }, [key])

  const here = hrefWith({})
  useLayoutEffect(() => {
    const scroller = document.querySelector('main')
    if (!scroller || state.key !== key) return
    const list = {
      href: here,
      key,
      state,
      links: state.rows.flatMap((row) => source.link(row) ?? []),
      scrollTop: scroller.scrollTop,
    }
    rememberList(list)
    const onScroll = () => Object.assign(list, { scrollTop: scroller.scrollTop })
    scroller.addEventListener('scroll', onScroll)
    return () => scroller.removeEventListener('scroll', onScroll)
  }, [state, here])

  useLayoutEffect(() => {
    document.querySelector('main')?.scrollTo(0, kept?.scrollTop ?? 0)
    const left = kept && document.querySelector<HTMLElement>(`.row-link[href*="/${CSS.escape(kept.visited ?? '')}"]`)
    if (left) left.focus()
    else document.querySelector<HTMLInputElement>('.search input')?.select()
  }, [])

  const loading = state.key !== key
  return {
    ...state,
    error: loading ? undefined : state.error,
    loading,
    more: () => state.cursor && !loading && !pending.current && load(state.cursor),
    reload: () => load(),
    update: (change) => setState((held) => ({ ...held, rows: held.rows.map(change) })),
  }
}
