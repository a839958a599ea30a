// A list's rows never move under their reader. What has become of them since they were read is laid over them.
import { type CallOptions, type Mcpd, NotFoundError } from '@mcpd/sdk'
import { type Params, useAddress, without } from '../lib/address'
import { timestamp } from '../lib/time'
import { useRead } from '../server/queries'
import type { List } from './list'
import type { Reply, Source } from './source'
import { setFilters, wordParams } from './words'

export interface Revision<Row> {
  row: Row
  /** Why it would not be in the list if that were read now. */
  gone?: 'deleted' | 'no longer matches'
}

export type Revisions<Row> = ReadonlyMap<string, Revision<Row>>

/** A row as it is now. It keeps what only a list gives it, such as its match. */
export async function reread<Row>(api: Mcpd, source: Source<Row>, row: Row, call: CallOptions): Promise<Revision<Row>> {
  try {
    return { row: { ...row, ...(await source.read(api, row, call)) } }
  } catch (error) {
    if (error instanceof NotFoundError) return { row, gone: 'deleted' }
    throw error
  }
}

/** Looks for a row among those of its own millisecond. If they are more than a page, it may well be there. */
async function stillMatches<Row>(api: Mcpd, source: Source<Row>, row: Row, filters: Params, call: CallOptions): Promise<boolean> {
  if (Object.keys(filters).length === 0) return true
  const from = source.time(row)
  const reply: Reply = await api[source.operation]({ ...filters, from, to: timestamp(Date.parse(from) + 1), limit: 100 }, call)
  return reply.page.hasMore || !!source.rows(reply)?.some((other) => source.id(other) === source.id(row))
}

/** The most runs that a return to the list reads again. */
const revisited = 25

/** What has become of the runs that were opened from the list, where a score or a note may have been left. */
export function useVisitedRevisions<Row>(source: Source<Row>, list: List<Row>): Revisions<Row> | undefined {
  // A score or a note changes no run's time or words.
  const filters = without(setFilters(useAddress().params), 'from', 'to', ...wordParams)
  const visited = list.visited.slice(-revisited)
  const rows = list.rows.filter((row) => visited.includes(source.id(row)))
  const revise = async (api: Mcpd, row: Row, call: CallOptions): Promise<[string, Revision<Row>]> => {
    const now = await reread(api, source, row, call)
    if (!now.gone && !(await stillMatches(api, source, now.row, filters, call))) now.gone = 'no longer matches'
    return [source.id(row), now]
  }
  return useRead(
    ['visited rows', list.first?.askedAt],
    async (api, call) => new Map(await Promise.all(rows.map((row) => revise(api, row, call)))),
    { when: rows.length > 0 && !list.loading },
  ).data
}
