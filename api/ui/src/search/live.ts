import type { Deltas } from '@mcpd/sdk'
import { useRef } from 'preact/hooks'
import { type Params, useAddress } from '../lib/address'
import { type Read, usePoll } from '../server/queries'
import type { List } from './list'
import { type Revisions, reread } from './revisions'
import type { Source } from './source'
import { setFilters } from './words'

export interface Live<Row> extends Pick<Deltas, 'cursor' | 'hasMore'> {
  revisions: Revisions<Row>
  /** The rows that have arrived and are not shown yet, by id. */
  waiting: ReadonlyMap<string, Row>
}

/** The most that a busy server makes the page redraw. */
const breathMs = 1000

/**
 * Says of a changed row that is not shown whether it is news: it would stand among the rows that are, or it
 * started after all of them. An old row that changes on a page not loaded yet is none.
 */
function newsTo<Row>(source: Source<Row>, { rows, hasMore }: List<Row>, { sort, order }: Params): (row: Row) => boolean {
  const last = rows.at(-1)
  if (!hasMore || !last) return () => true
  const start = (row: Row) => Date.parse(source.time(row))
  const value = source.sorts[sort?.toLowerCase() ?? ''] ?? start
  const direction = order?.toLowerCase() === 'asc' ? -1 : 1
  // A row without the value sorts last in both orders.
  const rank = (row: Row) => direction * (value(row) ?? -direction * Number.POSITIVE_INFINITY)
  const newest = rows.reduce((time, row) => Math.max(time, start(row)), 0)
  // One that ties with the last row may only have been cut off by the page's end.
  return (row) => rank(row) > rank(last) || start(row) > newest
}

/**
 * Polls for all that arrived after a time of this clock. Counting back from the server's now makes the two clocks'
 * difference irrelevant, but a slow request moves that now, and is asked again with more to spare.
 */
async function pollFrom(time: number, poll: (since: string) => Promise<Deltas>): Promise<Deltas> {
  for (let spareMs = 1000; ; ) {
    const sentAt = Date.now()
    const deltas = await poll(`-${Math.ceil((sentAt - time + spareMs) / 1000)}s`)
    const tookMs = Date.now() - sentAt
    if (tookMs <= spareMs) return deltas
    spareMs = 2 * tookMs
  }
}

/** Follows a list on the delta poll: rows that are shown change in place, and new ones are only counted. */
export function useLive<Row>(source: Source<Row>, list: List<Row>, on: boolean): Read<Live<Row>> {
  const { params } = useAddress()
  const askedAt = list.first?.askedAt ?? 0
  // More pages may be loaded while a poll waits.
  const latest = useRef(list)
  latest.current = list

  return usePoll<Live<Row>>(
    ['live', askedAt],
    async (api, { before, mayWait }, call) => {
      const filters = setFilters(params)
      const wait = mayWait ? '25s' : undefined
      const poll = (start: { cursor: string } | { since: string }) =>
        api.pollDeltas({ ...filters, ...source.detail, ...start, signal: source.signal, limit: 1000, wait }, call)
      const deltas = await (before ? poll({ cursor: before.cursor }) : pollFrom(askedAt, (since) => poll({ since })))

      const shown = new Map(latest.current.rows.map((row) => [source.id(row), row]))
      const isNews = newsTo(source, latest.current, params)
      const revisions = new Map(before?.revisions)
      const waiting = new Map(before?.waiting)
      const deleted = new Set(deltas.deleted)
      for (const [id, row] of [...shown, ...waiting]) {
        if (!deleted.has(source.link(row)?.traceId ?? '')) continue
        revisions.set(id, { row, gone: 'deleted' })
        waiting.delete(id)
      }
      for (const row of source.rows(deltas) ?? []) {
        const id = source.id(row)
        if (shown.has(id)) revisions.set(id, { row })
        else if (isNews(row)) waiting.set(id, row)
      }
      for (const id of source.removed(deltas)) {
        waiting.delete(id)
        const row = shown.get(id)
        // The poll asks for all the words, which a row that only came close never had.
        const gone = row && source.match(row)?.closeness ? undefined : 'no longer matches'
        if (row) revisions.set(id, { gone, ...(await reread(api, source, row, call)) })
      }
      return { cursor: deltas.cursor, hasMore: deltas.hasMore, revisions, waiting }
    },
    { when: on && !list.loading && !!list.first, every: ({ hasMore }) => (hasMore ? 1 : breathMs) },
  )
}
