import type { Alert, ListedView } from '@mcpd/sdk'
import { href, type Params, paths } from '../lib/address'
import { decimal, dollars, milliseconds, percent, score } from '../lib/format'
import { type Read, useRead } from '../server/queries'

export const refreshMs = 5000

/** Counting costs a query a view, so it is done less often than their states are read. */
const recountMs = 30_000

export function useViews(): Read<ListedView[]> {
  const read = useRead(['views'], async (api, call) => (await api.listViews({}, call)).views, { every: refreshMs })
  const counted = useRead(['view counts'], (api, call) => api.listViews({ counts: true }, call), {
    every: recountMs,
    freshForMs: recountMs,
    when: !!read.data?.length,
  })
  const countOf = ({ name, filter }: ListedView) =>
    counted.data?.views.find((view) => view.name === name && view.filter === filter)
  return {
    ...read,
    data: read.data?.map((view) => ({ ...view, runCount: countOf(view)?.runCount, problem: countOf(view)?.problem })),
  }
}

export const runsOf = (view: string, more?: Params): string => href(paths.runs, { view, ...more })

export const reviewOf = (view: string): string => href(paths.view(view), { tab: 'review' })

export interface Measure {
  label: string
  format(value: number): string
  /** What a threshold is typed in, and how many of those make one of the API's units. */
  unit?: string
  scale?: number
}

export const measures = new Map<string, Measure>([
  ['runs', { label: 'Runs', format: decimal }],
  ['error_rate', { label: 'Error rate', format: percent, unit: '%', scale: 100 }],
  ['cost', { label: 'Cost', format: dollars, unit: '$' }],
  ['duration_p95', { label: 'Duration (p95)', format: milliseconds, unit: 'ms' }],
])

export const measureOf = (name: string): Measure =>
  measures.get(name) ?? { label: `Mean ${name.replace(/^score:/, '')}`, format: score }

export function conditionOf({ measure, above, below, over }: Alert): string {
  const { label, format } = measureOf(measure)
  return `${label} ${above === undefined ? 'below' : 'above'} ${format(above ?? below ?? 0)} over ${over}`
}
