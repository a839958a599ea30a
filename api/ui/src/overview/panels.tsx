import type { AnalyticsCosts, AnalyticsScores, AnalyticsSummary } from '@mcpd/sdk'
import { gridOf, spread } from '../components/plot'
import { compact, count, decimal, dollars, milliseconds, percent } from '../lib/format'
import { Panel, type RunsLink } from './Panel'
import { spent } from './Totals'

interface SummaryProps {
  summary: AnalyticsSummary
  runs: RunsLink
}

/** A chart tells only so many series apart. */
const hues = [1, 2, 3, 4, 5].map((n) => `series-${n}`)

export function VolumePanel({ summary, runs }: SummaryProps) {
  const [grid, points] = [gridOf(summary), summary.series ?? []]
  return (
    <Panel
      title="Runs"
      kind="bars"
      counts
      format={compact}
      {...grid}
      series={[
        { name: 'Failed', hue: 'bar-danger', values: spread(grid, points, (point) => point.errorCount) },
        { name: 'Others', hue: 'bar', values: spread(grid, points, (point) => point.traceCount - point.errorCount) },
      ]}
      legend={[{ name: 'All', hue: 'bar', figure: count(summary.traceCount), href: runs() }]}
      note="Click or drag on any chart for the runs behind it"
      behind={runs}
    />
  )
}

export function ErrorPanel({ summary, runs }: SummaryProps) {
  const grid = gridOf(summary)
  return (
    <Panel
      title="Error rate"
      kind="bars"
      format={percent}
      {...grid}
      series={[{ name: 'Failed', hue: 'bar-danger', values: spread(grid, summary.series ?? [], (point) => point.errorRate) }]}
      legend={[
        { name: 'Runs that failed', hue: 'bar-danger', figure: count(summary.errorCount), href: runs({ status: 'error' }) },
      ]}
      behind={(window) => runs({ ...window, status: 'error' })}
    />
  )
}

export function LatencyPanel({ summary, runs }: SummaryProps) {
  const grid = gridOf(summary)
  const ranks = [
    ['p50', 'series-1'],
    ['p95', 'series-3'],
  ] as const
  return (
    <Panel
      title="Duration"
      kind="lines"
      format={milliseconds}
      {...grid}
      series={ranks.map(([name, hue]) => ({
        name,
        hue,
        values: spread(grid, summary.series ?? [], (point) => point.latency[name]),
      }))}
      legend={ranks.flatMap(([name, hue]) => {
        const ms = summary.latency[name]
        return ms === undefined
          ? []
          : { name, hue, figure: milliseconds(ms), href: runs({ min_duration_ms: String(Math.floor(ms)), sort: 'duration' }) }
      })}
      behind={(window) => runs({ ...window, sort: 'duration' })}
    />
  )
}

export function CostPanel({ costs, runs }: { costs: AnalyticsCosts; runs: RunsLink }) {
  const grid = gridOf(costs)
  const priced = costs.groups.filter((group) => group.totalCost).map((group) => group.key)
  // A wrapper names the model that it asked for, while the bill goes to the one that answered.
  const billed = costs.groups.filter((group) => group.totalCost !== 0 || group.inputTokens + group.outputTokens > 0)
  const hueOf = (model: string) => (priced.includes(model) ? (hues[priced.indexOf(model)] ?? 'grey') : undefined)
  const byHue = Map.groupBy(priced, hueOf)
  return (
    <Panel
      title="Cost by model"
      kind="bars"
      format={dollars}
      {...grid}
      series={[...byHue].map(([hue = 'grey', models]) => ({
        name: models.length > 1 ? 'Others' : models.join(),
        hue,
        values: spread(grid, costs.series ?? [], (point) => (models.includes(point.key) ? point.totalCost : undefined)),
      }))}
      legend={billed.map((group) => ({
        name: group.key,
        hue: hueOf(group.key),
        figure: spent(group),
        href: runs({ model: group.key, sort: 'cost' }),
      }))}
      note={costs.warnings?.join('. ')}
      behind={(window) => runs({ ...window, sort: 'cost' })}
    />
  )
}

/** filtered says that the overview has filters, which scores cannot follow. */
export function ScorePanel({ scores, filtered, runs }: { scores: AnalyticsScores; filtered: boolean; runs: RunsLink }) {
  if (scores.scorers.length === 0) return null
  const grid = gridOf(scores)
  const lowestFirst = scores.scorers.toSorted((a, b) => a.mean - b.mean)
  const worst = { sort: 'score', order: 'asc' }
  return (
    <Panel
      wide
      title="Mean score"
      kind="lines"
      format={decimal}
      {...grid}
      series={lowestFirst.slice(0, hues.length).map(({ scorerId, series = [] }, i) => ({
        name: scorerId,
        hue: hues[i] ?? 'grey',
        values: spread(grid, series, (point) => point.mean),
      }))}
      legend={lowestFirst.map(({ scorerId, mean, min, max }, i) => ({
        name: scorerId,
        hue: hues[i],
        figure: decimal(mean),
        href: runs({ has_score: scorerId, score_below: min < max ? String(mean) : undefined, ...worst }),
      }))}
      note={filtered && 'Of all runs: the filters do not apply to this chart'}
      behind={(window) => runs({ ...window, ...worst })}
    />
  )
}
