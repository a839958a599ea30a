import { useEffect, useRef, useState } from 'preact/hooks'
import { filtersOf, useAddress, without } from '../lib/address'
import { api } from '../lib/server'
import type { List } from './list'
import type { Source } from './source'

export interface Live {
  /** The ids of the rows that have arrived and are not shown yet. */
  waiting: ReadonlySet<string>
  /** The ids of the rows shown that the filters no longer keep. */
  gone: ReadonlySet<string>
  /** Goes up whenever something has changed. */
  changes: number
  error?: unknown
}

const quiet: Live = { waiting: new Set(), gone: new Set(), changes: 0 }

/** A step's row is known by its trace id and span id, and the poll names only the second. */
const spanIdLength = 16

/** The most that a busy server makes the page redraw. */
const breathMs = 1000

/** Follows a list on the delta poll. No row ever moves: those shown change in place, and new ones are only counted. */
export function useLive<Row>(source: Source<Row>, list: List<Row>, on: boolean): Live {
  const { params } = useAddress()
  const [live, setLive] = useState(quiet)
  const held = useRef(list)
  held.current = list

  useEffect(() => {
    setLive(({ changes }) => ({ ...quiet, changes }))
    if (!on || list.loading || !list.askedAt) return
    const stop = new AbortController()
    // Counting back from the server's now makes the two clocks' difference irrelevant.
    const since = `-${Math.ceil((Date.now() - list.askedAt) / 1000) + 1}s`
    const poll = { ...without(filtersOf(params), 'sort', 'order'), ...source.detail, signal: source.signal, since, limit: 1000 }

    async function follow() {
      const [waiting, gone] = [new Set<string>(), new Set<string>()]
      for await (const deltas of api().follow(poll, { signal: stop.signal })) {
        const { rows, cursor, update } = held.current
        const changed = new Map(source.rows(deltas)?.map((row) => [source.id(row), row]))
        const shown = new Set(rows.map(source.id))
        // An old row that changes on a page not loaded yet is no news.
        const times = rows.map((row) => Date.parse(source.time(row)))
        const newestFirst = !params.sort && params.order !== 'asc'
        const horizon = cursor ? times.reduce((a, b) => (newestFirst ? Math.min(a, b) : Math.max(a, b))) : 0
        for (const [id, row] of changed) {
          if (!gone.delete(id) && !shown.has(id) && Date.parse(source.time(row)) >= horizon) waiting.add(id)
        }
        const removed = new Set(deltas.removed)
        const isRemoved = (id: string) => removed.has(source.signal === 'spans' ? id.slice(-spanIdLength) : id)
        for (const id of waiting) if (isRemoved(id)) waiting.delete(id)
        for (const id of shown) if (isRemoved(id)) gone.add(id)
        update((row) => changed.get(source.id(row)) ?? row)
        setLive(({ changes }) => ({ waiting, gone, changes: changes + 1 }))
        if (!deltas.hasMore) await new Promise((resolve) => setTimeout(resolve, breathMs))
      }
    }
    follow().catch((error) => stop.signal.aborted || setLive((before) => ({ ...before, error })))
    return () => stop.abort()
  }, [on, list.loading, list.askedAt])

  return live
}
