import { useLayoutEffect, useMemo, useState } from 'preact/hooks'
import { hrefWith, useAddress } from '../lib/address'
import { type Pages, usePages } from '../server/queries'
import type { Reply, Source } from './source'
import { rememberList, type Trail, trail } from './trail'
import { listFilters } from './words'

/** askedAt is by this browser's clock. */
type Page = Reply & { askedAt: number }

export interface List<Row> extends Pages<Page> {
  first?: Page
  rows: Row[]
  /** The runs that were opened from these rows. */
  visited: string[]
  /** Asks from the first page again. */
  restart(): void
}

/** How soon a list that has never had a row looks again. */
const emptyPauseMs = 2000

let editions = 0

/** The rows that the address asks for, page after page. Coming back from a run finds them as they were left. */
export function useList<Row>(source: Source<Row>): List<Row> {
  const { params } = useAddress()
  const filters = listFilters(params)
  const question = JSON.stringify([source.operation, filters])
  const [restarts, setRestarts] = useState(0)
  // Each asking is an edition of its own, so that old pages are never taken for a new answer.
  const { edition, left } = useMemo(() => {
    const list = trail()
    const left = restarts === 0 && list?.question === question && list.visited.length > 0 ? list : undefined
    return { edition: left?.edition ?? ++editions, left }
  }, [question, restarts])

  const awaitsFirstRow = Object.keys(filters).length === 0 && !params.live
  const pages = usePages<Page>(
    ['list', edition],
    async (api, before, call) => {
      const askedAt = Date.now()
      return {
        ...(await api[source.operation]({ ...filters, ...source.detail, cursor: before?.page.nextCursor }, call)),
        askedAt,
      }
    },
    { asLeft: true, every: ([first]) => (awaitsFirstRow && first && !source.rows(first)?.length ? emptyPauseMs : undefined) },
  )
  // A row whose sort value changed between two pages can come twice.
  const rows = useMemo(
    () => [...new Map(pages.data?.flatMap((page) => source.rows(page) ?? []).map((row) => [source.id(row), row])).values()],
    [pages.data],
  )

  const visited = left?.visited ?? []
  const links = useMemo(() => (pages.loading ? [] : rows.flatMap((row) => source.link(row) ?? [])), [rows, pages.loading])
  usePlace({ href: hrefWith({}), question, edition, links, visited, scrollTop: left?.scrollTop ?? 0 })
  return { ...pages, first: pages.data?.[0], rows, visited, restart: () => setRestarts(restarts + 1) }
}

/** Starts an edition at its top, or where it was left, and keeps the trail back to it. */
function usePlace(list: Trail): void {
  useLayoutEffect(() => document.querySelector('main')?.scrollTo(0, list.scrollTop), [list.edition])

  useLayoutEffect(() => {
    const last = list.visited.at(-1)
    const row = last && document.querySelector<HTMLElement>(`.row-link[href*="/${CSS.escape(last)}"]`)
    if (row) row.focus()
    else document.querySelector<HTMLInputElement>('.search input')?.select()
  }, [])

  useLayoutEffect(() => {
    const scroller = document.querySelector('main')
    if (!scroller) return
    const place = { ...list, scrollTop: scroller.scrollTop }
    rememberList(place)
    const onScroll = () => Object.assign(place, { scrollTop: scroller.scrollTop })
    scroller.addEventListener('scroll', onScroll)
    return () => scroller.removeEventListener('scroll', onScroll)
  }, [list.edition, list.links, list.href])
}
