// Turns series over buckets of time into what uPlot draws.
import uPlot from 'uplot'
import type { Params } from '../lib/address'
import { formatTime, timestamp, width, zone } from '../lib/time'

export interface Series {
  name: string
  /** The name of a colour in base.css. */
  hue: string
  /** One for each bucket; null where nothing was measured. */
  values: (number | null)[]
  /** A line to compare with, rather than something measured. */
  isRule?: boolean
}

/** Buckets of time. They are the viewer's, so a day on which the clocks change is not as long as the others. */
export interface Grid {
  /** Where each starts, and where the last one ends, in milliseconds. */
  edges: number[]
  /** The window that was counted, which the first and the last bucket may reach beyond. */
  from: string
  to: string
}

export interface Plot {
  kind: 'bars' | 'lines'
  grid: Grid
  series: Series[]
  height: number
  format(value: number): string
  /** Counts have no ticks between whole numbers. */
  counts?: boolean
}

/** The buckets of a reply that was asked with tz. */
export const gridOf = ({ from, to, edges = [from, to] }: { from: string; to: string; edges?: string[] }): Grid => ({
  from,
  to,
  edges: edges.map(Date.parse),
})

export const bucketAt = ({ edges }: Grid, at: number): number => edges.findLastIndex((edge) => edge <= at)

/** The part of some buckets that was counted. */
export function windowOf({ edges, from, to }: Grid, first: number, last: number): Params {
  return {
    from: first === 0 ? from : timestamp(edges[first] ?? 0),
    to: last === edges.length - 2 ? to : timestamp(edges[last + 1] ?? 0),
  }
}

export function bucketName({ edges }: Grid, bucket: number): string {
  const [start = 0, end = 0] = edges.slice(bucket)
  if (end - start < width('22h')) return formatTime(start, end - start < width('1m') ? 'daySecond' : 'dayMinute')
  return end - start < width('2d') ? formatTime(start, 'day') : `${formatTime(start, 'day')} – ${formatTime(end - 1, 'day')}`
}

/** Spreads the points that a reply has over the grid, leaving null in between. */
export function spread<P extends { timestamp: string }>(
  grid: Grid,
  points: P[],
  value: (point: P) => number | undefined,
): Series['values'] {
  const values: Series['values'] = Array(grid.edges.length - 1).fill(null)
  for (const point of points) {
    const at = bucketAt(grid, Date.parse(point.timestamp))
    const measured = value(point)
    if (at in values && measured !== undefined) values[at] = (values[at] ?? 0) + measured
  }
  return values
}

/** Bars are stacked by drawing each running total in front of the next greater one. */
export function plotData({ kind, series, grid: { edges } }: Plot): uPlot.AlignedData {
  const middles = edges.slice(1).map((end, i) => ((edges[i] ?? end) + end) / 2)
  const total = (upTo: number) =>
    middles.map((_, i) => series.slice(0, upTo + 1).reduce((sum, { values }) => sum + (values[i] ?? 0), 0) || null)
  return [middles, ...series.map(({ values }, i) => (kind === 'bars' ? total(i) : values)).reverse()]
}

/** More dots than this would hide their line. */
const mostDots = 80

const wholeSteps = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8].flatMap((power) => [power, 2 * power, 5 * power])

export function plotOptions(plot: Plot, pixels: number, colour: (name: string) => string): uPlot.Options {
  const axis = { stroke: colour('muted'), font: `11px ${getComputedStyle(document.body).fontFamily}`, ticks: { show: false } }
  const tick = (at: number, gap: number) => {
    if (gap >= width('28d')) return formatTime(at, 'month')
    if (gap >= width('1d') || formatTime(at, 'second') === '00:00:00') return formatTime(at, 'day')
    return formatTime(at, gap < width('1m') ? 'second' : 'minute')
  }
  const drawn = ({ hue, isRule }: Series): uPlot.Series => {
    if (isRule) return { stroke: colour(hue), dash: [6, 4], points: { show: false } }
    if (plot.kind === 'bars')
      return { fill: colour(hue), width: 0, points: { show: false }, paths: uPlot.paths.bars?.({ size: [0.8, 64] }) }
    return {
      stroke: colour(hue),
      width: 1.5,
      spanGaps: true,
      points: { show: plot.grid.edges.length <= mostDots, size: 4, width: 0, fill: colour(hue) },
    }
  }
  return {
    width: pixels,
    height: plot.height,
    ms: 1,
    tzDate: (at) => uPlot.tzDate(new Date(at), zone()),
    padding: [8, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { setScale: false } },
    scales: {
      x: { range: [plot.grid.edges[0] ?? 0, plot.grid.edges.at(-1) ?? 1] },
      y: { range: (_, least, most) => [Math.min(0, least), most > 0 ? most : 1] },
    },
    axes: [
      {
        ...axis,
        size: 24,
        gap: 5,
        space: 90,
        grid: { show: false },
        values: (_, ticks, _a, _s, gap) => ticks.map((at) => tick(at, gap)),
      },
      {
        ...axis,
        size: plot.counts ? 44 : 66,
        space: 26,
        grid: { stroke: colour('line'), width: 1 },
        incrs: plot.counts ? wholeSteps : undefined,
        values: (_, ticks) => ticks.map(plot.format),
      },
    ],
    series: [{}, ...plot.series.map(drawn).reverse()],
  }
}
