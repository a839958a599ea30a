import 'uplot/dist/uPlot.min.css'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import uPlot from 'uplot'
import { useStore } from '../lib/store'
import { colour, theme } from '../lib/theme'
import { formatTime, width, zone } from '../lib/time'
import { type Plot, plotData, plotOptions } from './plot'

interface Props extends Plot {
  label: string
  /** Called with the window of a drag, or of the one stretch that was clicked. */
  onPick(from: number, to: number): void
}

/** Values over time: stacked bars or lines, with a tooltip. */
export function Chart({ label, onPick, ...plot }: Props) {
  const box = useRef<HTMLDivElement>(null)
  const [hovered, setHovered] = useState<number>()
  const pick = useRef(onPick)
  pick.current = onPick
  const { series, from, step, format } = plot

  useLayoutEffect(() => {
    const element = box.current
    if (!element) return
    const chart = new uPlot(plotOptions(plot, element.clientWidth, colour), plotData(plot), element)
    const stretchAt = (clientX: number) => {
      const offset = clientX - chart.over.getBoundingClientRect().left
      return Math.max(0, Math.min(plot.length - 1, Math.floor((chart.posToVal(offset, 'x') - from) / step)))
    }
    const { over } = chart
    over.onpointermove = (event) => setHovered(stretchAt(event.clientX))
    over.onpointerleave = () => setHovered(undefined)
    over.onpointerdown = (down) => {
      if (down.button !== 0) return
      over.setPointerCapture(down.pointerId)
      over.onpointerup = (up) => {
        over.onpointerup = null
        const ends = [stretchAt(down.clientX), stretchAt(up.clientX)]
        pick.current(from + Math.min(...ends) * step, from + (Math.max(...ends) + 1) * step)
      }
    }
    const resize = new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height: plot.height }))
    resize.observe(element)
    return () => {
      resize.disconnect()
      chart.destroy()
    }
  }, [JSON.stringify(plot), useStore(theme), zone()])

  const onKeyDown = (event: KeyboardEvent) => {
    const at = hovered ?? plot.length - 1
    const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: plot.length - 1 }[event.key]
    if (event.key === 'Enter') onPick(from + at * step, from + (at + 1) * step)
    if (next === undefined || event.altKey || event.metaKey) return
    event.preventDefault()
    setHovered(Math.max(0, Math.min(plot.length - 1, next)))
  }

  const share = hovered === undefined ? 0 : (hovered + 0.5) / plot.length
  return (
    <div
      class="chart"
      role="slider"
      tabIndex={0}
      aria-label={label}
      aria-valuemin={0}
      aria-valuemax={plot.length - 1}
      aria-valuenow={hovered ?? plot.length - 1}
      onKeyDown={onKeyDown}
      onFocus={() => setHovered(hovered ?? plot.length - 1)}
      onBlur={() => setHovered(undefined)}
    >
      <div ref={box} style={{ height: `${plot.height}px` }} />
      {hovered !== undefined && (
        <div
          class="tooltip"
          style={share < 0.5 ? { left: `calc(${share * 100}% + 56px)` } : { right: `calc(${100 - share * 100}% + 24px)` }}
        >
          <div class="muted">
            {formatTime(from + hovered * step, step < width('1m') ? 'daySecond' : step < width('1d') ? 'dayMinute' : 'date')}
          </div>
          {series.map(({ name, hue, values }) => {
            const value = values[hovered]
            return (
              value != null && (
                <div key={name} class="row">
                  <Swatch hue={hue} />
                  <bdi class="clip">{name}</bdi>
                  <b class="push number">{format(value)}</b>
                </div>
              )
            )
          })}
        </div>
      )}
    </div>
  )
}

export const Swatch = ({ hue }: { hue: string }) => <i class="swatch" style={{ background: `var(--${hue})` }} />
