import type { AnalyticsCosts, AnalyticsScores, AnalyticsSummary } from '@mcpd/sdk'
import { gridOf, spread } from '../components/plot'
import { compact, count, dollars, milliseconds, percent, score } from '../lib/format'
import { allRuns, failed, lowestFirst, runsBehind } from './links'
import { Panel } from './Panel'
import { spent } from './Totals'

/** A chart tells only so many series apart. */
const hues = [1, 2, 3, 4, 5].map((n) => `series-${n}`)

export function VolumePanel({ summary }: { summary: AnalyticsSummary }) {
  const grid = gridOf(summary)
  const points = summary.series ?? []
  return (
    <Panel
      title="Runs"
      kind="bars"
      counts
      format={compact}
      grid={grid}
      series={[
        { name: 'Failed', hue: 'bar-danger', values: spread(grid, points, (point) => point.errorCount) },
        { name: 'Others', hue: 'bar', values: spread(grid, points, (point) => point.traceCount - point.errorCount) },
      ]}
      legend={[{ name: 'All', hue: 'bar', figure: count(summary.traceCount), href: allRuns(summary) }]}
      note="Click or drag on any chart for the runs behind it"
      behind={({ window }) => allRuns(summary, window)}
    />
  )
}

export function ErrorPanel({ summary }: { summary: AnalyticsSummary }) {
  const grid = gridOf(summary)
  const { errorCount, series = [] } = summary
  const rates = spread(grid, series, (point) => (point.errorCount ? point.errorRate : undefined))
  return (
    <Panel
      title="Error rate"
      kind="bars"
      format={percent}
      grid={grid}
      series={[{ name: 'Failed', hue: 'bar-danger', values: rates }]}
      legend={[
        {
          name: 'Runs that failed',
          hue: 'bar-danger',
          figure: count(errorCount),
          href: errorCount ? allRuns(summary, failed) : undefined,
        },
      ]}
      behind={({ window }) => allRuns(summary, { ...window, ...failed })}
    />
  )
}

const ranks = [
  ['p50', 'series-1'],
  ['p95', 'series-3'],
] as const

export function LatencyPanel({ summary }: { summary: AnalyticsSummary }) {
  const grid = gridOf(summary)
  return (
    <Panel
      title="Duration"
      kind="lines"
      format={milliseconds}
      grid={grid}
      series={ranks.map(([name, hue]) => ({
        name,
        hue,
        values: spread(grid, summary.series ?? [], (point) => point.latency[name]),
      }))}
      legend={ranks.flatMap(([name, hue]) => {
        const ms = summary.latency[name]
        return ms === undefined ? [] : { name, hue, figure: milliseconds(ms), href: allRuns(summary, { sort: 'duration' }) }
      })}
      behind={({ window }) => allRuns(summary, { ...window, sort: 'duration' })}
    />
  )
}

export function CostPanel({ costs }: { costs: AnalyticsCosts }) {
  const grid = gridOf(costs)
  const priced = costs.groups.filter((group) => group.totalCost).map((group) => group.key)
  const billed = costs.groups.filter((group) => group.totalCost !== 0 || group.inputTokens + group.outputTokens > 0)
  const hueOf = (model: string) => (priced.includes(model) ? (hues[priced.indexOf(model)] ?? 'grey') : undefined)
  const byHue = Map.groupBy(priced, hueOf)
  return (
    <Panel
      title="Cost by model"
      kind="bars"
      format={dollars}
      grid={grid}
      series={[...byHue].map(([hue = 'grey', models]) => ({
        name: models.length > 1 ? 'Others' : models.join(),
        hue,
        values: spread(grid, costs.series ?? [], (point) => (models.includes(point.key) ? point.totalCost : undefined)),
      }))}
      legend={billed.map((group) => ({
        name: group.key,
        hue: hueOf(group.key),
        figure: spent(group),
        href: runsBehind(costs, group, { sort: 'cost' }),
      }))}
      note={costs.warnings?.join('. ')}
      behind={({ window }) => allRuns(costs, { ...window, sort: 'cost' })}
    />
  )
}

export function ScorePanel({ scores }: { scores: AnalyticsScores }) {
  if (scores.scorers.length === 0) return null
  const grid = gridOf(scores)
  const scorers = scores.scorers.toSorted((a, b) => a.mean - b.mean)
  return (
    <Panel
      wide
      title="Mean score"
      kind="lines"
      format={score}
      grid={grid}
      series={scorers.slice(0, hues.length).map(({ scorerId, series = [] }, i) => ({
        name: scorerId,
        hue: hues[i] ?? 'grey',
        values: spread(grid, series, (point) => point.mean),
      }))}
      legend={scorers.map((scorer, i) => ({
        name: scorer.scorerId,
        hue: hues[i],
        figure: score(scorer.mean),
        href: runsBehind(scores, scorer, lowestFirst),
      }))}
      behind={({ window, line }) => runsBehind(scores, scorers[line], { ...window, ...lowestFirst })}
    />
  )
}
