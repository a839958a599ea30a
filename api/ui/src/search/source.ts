import type { CallOptions, Deltas, MatchExcerpt, Mcpd, TraceList } from '@mcpd/sdk'
import { address, href, type Params, paths } from '../lib/address'
import { wordsOf } from './words'

/** What the replies of all three lists have in common. */
export type Reply = Pick<Deltas, 'traces' | 'spans' | 'logs'> & Omit<TraceList, 'traces'>

/** What sets one list apart from the others. */
export interface Source<Row> {
  signal: 'traces' | 'spans' | 'logs'
  noun: string
  /** The parameters that say what a row should carry. The list and the delta poll both take them. */
  detail: object
  operation: 'listTraces' | 'listSpans' | 'listLogs'
  rows(reply: Pick<Reply, 'traces' | 'spans' | 'logs'>): Row[] | undefined
  /** Reads one row again. */
  read(api: Mcpd, row: Row, call: CallOptions): Promise<Row>
  id(row: Row): string
  match(row: Row): MatchExcerpt | undefined
  time(row: Row): string
  /** The value that each sort goes by, but for the usual one, which is time. */
  sorts: Record<string, (row: Row) => number | undefined>
  /** The ids of the changed rows that the filters reject. */
  removed(deltas: Deltas): string[]
  /** Where a row leads, if it belongs to a run. */
  link(row: Row): RunLink | undefined
}

export interface RunLink {
  traceId: string
  href: string
}

/** A link into a run, which keeps the search and its window. */
export function runLink(traceId: string, params: Params, words = wordsOf(address.value.params)): RunLink {
  const { from, to } = address.value.params
  return { traceId, href: href(paths.run(traceId), { ...words, ...params, from, to }) }
}
