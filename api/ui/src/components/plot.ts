// Turns series over equal stretches of time into what uPlot draws.
import uPlot from 'uplot'
import { formatTime, width, zone } from '../lib/time'

export interface Series {
  name: string
  /** The name of a colour in base.css. */
  hue: string
  /** One for each stretch; null where nothing was measured. */
  values: (number | null)[]
}

/** Equal stretches of time: where the first starts and how wide each is, in milliseconds, and how many there are. */
export interface Grid {
  from: number
  step: number
  length: number
}

export interface Plot extends Grid {
  kind: 'bars' | 'lines'
  series: Series[]
  height: number
  format(value: number): string
  /** Counts have no ticks between whole numbers. */
  counts?: boolean
}

/** The stretches that cover a reply's window. The server aligns them to 1970. */
export function gridOf(reply: { from: string; to: string; bucket?: string }): Grid {
  const step = width(reply.bucket ?? '1d')
  const from = Math.floor(Date.parse(reply.from) / step) * step
  return { from, step, length: Math.max(1, Math.ceil((Date.parse(reply.to) - from) / step)) }
}

/** Spreads the points that a reply has over the grid, leaving null in between. */
export function spread<P extends { timestamp: string }>(
  grid: Grid,
  points: P[],
  value: (point: P) => number | undefined,
): Series['values'] {
  const values: Series['values'] = Array(grid.length).fill(null)
  for (const point of points) {
    const at = Math.floor((Date.parse(point.timestamp) - grid.from) / grid.step)
    const measured = value(point)
    if (at >= 0 && at < grid.length && measured !== undefined) values[at] = (values[at] ?? 0) + measured
  }
  return values
}

/** Bars are stacked by drawing each running total in front of the next greater one. */
export function plotData({ kind, series, from, step, length }: Plot): uPlot.AlignedData {
  const middles = Array.from({ length }, (_, i) => from + (i + 0.5) * step)
  const total = (upTo: number) =>
    middles.map((_, i) => series.slice(0, upTo + 1).reduce((sum, { values }) => sum + (values[i] ?? 0), 0) || null)
  return [middles, ...series.map(({ values }, i) => (kind === 'bars' ? total(i) : values)).reverse()]
}

const wholeSteps = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8].flatMap((power) => [power, 2 * power, 5 * power])

export function plotOptions(plot: Plot, pixels: number, colour: (name: string) => string): uPlot.Options {
  const axis = { stroke: colour('muted'), font: `11px ${getComputedStyle(document.body).fontFamily}`, ticks: { show: false } }
  const tick = (at: number, gap: number) => {
    if (gap >= width('28d')) return formatTime(at, 'month')
    if (gap >= width('1d') || formatTime(at, 'second') === '00:00:00') return formatTime(at, 'day')
    return formatTime(at, gap < width('1m') ? 'second' : 'minute')
  }
  const drawn = ({ hue }: Series): uPlot.Series =>
    plot.kind === 'bars'
      ? { fill: colour(hue), width: 0, points: { show: false }, paths: uPlot.paths.bars?.({ size: [0.8, 64] }) }
      : { stroke: colour(hue), width: 1.5, spanGaps: true, points: { show: true, size: 4, width: 0, fill: colour(hue) } }
  return {
    width: pixels,
    height: plot.height,
    ms: 1,
    tzDate: (at) => uPlot.tzDate(new Date(at), zone()),
    padding: [8, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { setScale: false } },
    scales: {
      x: { range: [plot.from, plot.from + plot.length * plot.step] },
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
