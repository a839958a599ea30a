import 'uplot/dist/uPlot.min.css'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import uPlot from 'uplot'
import type { Params } from '../lib/address'
import { useStore } from '../lib/store'
import { colour, theme } from '../lib/theme'
import { zone } from '../lib/time'
import { bucketAt, bucketName, type Plot, plotData, plotOptions, windowOf } from './plot'

export interface Pick {
  /** The window of a drag, or of the one bucket that was clicked. */
  window: Params
  /** Which of the series lay nearest. */
  line: number
}

interface Props extends Plot {
  label: string
  /** It is not called for buckets that hold nothing. */
  onPick?(pick: Pick): void
}

/** A bucket, and a height in it as the series that lies nearest. */
interface Spot {
  bucket: number
  line: number
}

const clamp = (n: number, length: number) => Math.max(0, Math.min(length - 1, n))

/** Values over time: stacked bars or lines, with a tooltip. The arrow keys and Enter do what the pointer does. */
export function Chart({ label, onPick, ...plot }: Props) {
  const box = useRef<HTMLDivElement>(null)
  const [hovered, setHovered] = useState<Spot>()
  const { series, grid } = plot
  const length = grid.edges.length - 1
  const linesAt = (bucket: number) => series.flatMap(({ values }, line) => (values[bucket] == null ? [] : line))

  const pick = (start: Spot, end: Spot) => {
    const first = Math.min(start.bucket, end.bucket)
    const last = Math.max(start.bucket, end.bucket)
    const holdsValues = series.some(({ values }) => values.slice(first, last + 1).some((value) => value !== null))
    if (holdsValues) onPick?.({ window: windowOf(grid, first, last), line: end.line })
  }
  const latestPick = useRef(pick)
  latestPick.current = pick

  useLayoutEffect(() => {
    const element = box.current
    if (!element) return
    const chart = new uPlot(plotOptions(plot, element.clientWidth, colour), plotData(plot), element)
    const { over } = chart
    const spotAt = ({ clientX, clientY }: PointerEvent): Spot => {
      const { left, top } = over.getBoundingClientRect()
      const bucket = clamp(bucketAt(grid, chart.posToVal(clientX - left, 'x')), length)
      const distance = (line: number) => Math.abs((series[line]?.values[bucket] ?? 0) - chart.posToVal(clientY - top, 'y'))
      return { bucket, line: linesAt(bucket).sort((a, b) => distance(a) - distance(b))[0] ?? 0 }
    }
    over.onpointermove = (event) => setHovered(spotAt(event))
    over.onpointerleave = () => setHovered(undefined)
    over.onpointerdown = (down) => {
      if (down.button !== 0) return
      over.setPointerCapture(down.pointerId)
      over.onpointerup = (up) => {
        over.onpointerup = null
        latestPick.current(spotAt(down), spotAt(up))
      }
    }
    const resize = new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height: plot.height }))
    resize.observe(element)
    return () => {
      resize.disconnect()
      chart.destroy()
    }
  }, [JSON.stringify([series, grid.edges]), useStore(theme), zone()])

  const spotIn = (bucket: number): Spot => ({ bucket, line: linesAt(bucket)[0] ?? 0 })
  const spot = hovered && hovered.bucket < length ? hovered : spotIn(length - 1)
  const onKeyDown = (event: KeyboardEvent) => {
    const lines = linesAt(spot.bucket)
    const toLine = (by: number) => ({ ...spot, line: lines[clamp(lines.indexOf(spot.line) + by, lines.length)] ?? 0 })
    const next = {
      ArrowLeft: spotIn(clamp(spot.bucket - 1, length)),
      ArrowRight: spotIn(clamp(spot.bucket + 1, length)),
      Home: spotIn(0),
      End: spotIn(length - 1),
      ArrowUp: toLine(-1),
      ArrowDown: toLine(1),
    }[event.key]
    if (event.key === 'Enter') pick(spot, spot)
    if (!next || event.altKey || event.metaKey) return
    event.preventDefault()
    setHovered(next)
  }

  const readings = series.flatMap(({ name, values }) => {
    const value = values[spot.bucket]
    return value == null ? [] : `${name} ${plot.format(value)}`
  })
  return (
    <div
      class="chart"
      role="slider"
      tabIndex={0}
      aria-label={label}
      aria-valuemin={0}
      aria-valuemax={length - 1}
      aria-valuenow={spot.bucket}
      aria-valuetext={`${bucketName(grid, spot.bucket)}: ${readings.join(', ') || 'nothing'}`}
      onKeyDown={onKeyDown}
      onFocus={() => setHovered(spot)}
      onBlur={() => setHovered(undefined)}
    >
      <div ref={box} style={{ height: `${plot.height}px` }} />
      {hovered && <Tooltip plot={plot} spot={spot} />}
    </div>
  )
}

function Tooltip({ plot: { grid, series, format, kind }, spot }: { plot: Plot; spot: Spot }) {
  const percent = (100 * (spot.bucket + 0.5)) / (grid.edges.length - 1)
  return (
    <div
      class="tooltip"
      style={percent < 50 ? { left: `calc(${percent}% + 56px)` } : { right: `calc(${100 - percent}% + 24px)` }}
    >
      <div class="muted">{bucketName(grid, spot.bucket)}</div>
      {series.map(({ name, hue, values }, line) => {
        const value = values[spot.bucket]
        return (
          value != null && (
            <div key={name} class={kind === 'lines' && line !== spot.line ? 'row muted' : 'row'}>
              <Swatch hue={hue} />
              <bdi class="clip">{name}</bdi>
              <b class="push number">{format(value)}</b>
            </div>
          )
        )
      })}
    </div>
  )
}

export const Swatch = ({ hue }: { hue: string }) => <i class="swatch" style={{ background: `var(--${hue})` }} />
