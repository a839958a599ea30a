import type { Alert, AlertsPreviewPoint, View } from '@mcpd/sdk'
import { Chart } from '../components/Chart'
import { Progress } from '../components/Progress'
import { plural } from '../lib/format'
import { timestamp } from '../lib/time'
import { afterTyping, useRead } from '../server/queries'
import { measureOf } from './views'

const weekMs = 7 * 86_400_000
const mostPoints = 168

/** A week has more windows than a chart has room for, so each point drawn is the worst of its neighbours. */
function thinned(points: AlertsPreviewPoint[], worst: (...values: number[]) => number) {
  const size = Math.ceil(points.length / mostPoints)
  const groups = [...Map.groupBy(points, (_, i) => Math.floor(i / size)).values()]
  const ends = groups.map((group) => Date.parse(group.at(-1)?.at ?? ''))
  const edges = [(ends.at(-1) ?? 0) - weekMs, ...ends]
  const values = groups.map((group) => {
    const known = group.flatMap(({ value }) => value ?? [])
    return known.length > 0 ? worst(...known) : null
  })
  return { grid: { edges, from: timestamp(edges[0] ?? 0), to: timestamp(ends.at(-1) ?? 0) }, values }
}

/** What an alert would have done in the last week. */
export function AlertPreview({ view, alert: { channel: _, ...alert } }: { view: View; alert: Alert }) {
  const read = useRead(['alert preview', view.name, view.filter, alert], async (api, call) => {
    await afterTyping()
    return { alert, ...(await api.previewAlert({ ...alert, view: view.name }, call)) }
  })
  if (!read.data) return <Progress of={read} />

  const { fired, points, alert: drawn } = read.data
  const { label, format } = measureOf(drawn.measure)
  const { grid, values } = thinned(points, drawn.above === undefined ? Math.min : Math.max)
  return (
    <div class="stack" aria-busy={read.loading}>
      <p role="status">
        {values.every((value) => value === null) ? (
          <b>In the last week it could never have told: there were too few runs.</b>
        ) : (
          <b>In the last week it would have fired {plural(fired, 'time')}.</b>
        )}{' '}
        <span class="muted">This is an estimate, by when the runs started.</span>
      </p>
      <Chart
        label={`${label} in the last week`}
        kind="lines"
        height={170}
        counts={drawn.measure === 'runs'}
        format={format}
        grid={grid}
        series={[
          { name: label, hue: 'series-1', values },
          { name: 'Threshold', hue: 'bar-danger', isRule: true, values: values.map(() => drawn.above ?? drawn.below ?? 0) },
        ]}
      />
    </div>
  )
}
