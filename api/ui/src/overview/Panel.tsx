import type { ComponentChildren } from 'preact'
import { Chart, Swatch } from '../components/Chart'
import type { Plot } from '../components/plot'
import { go, type Params } from '../lib/address'
import { timestamp } from '../lib/time'

/** The address of the run list, with the overview's own filters and some more. */
export type RunsLink = (more?: Params) => string

export interface LegendEntry {
  name: string
  hue?: string
  figure?: string
  href: string
}

interface Props extends Omit<Plot, 'height'> {
  title: string
  /** The runs behind a stretch of the chart. */
  behind(window: Params): string
  legend: LegendEntry[]
  note?: ComponentChildren
  wide?: boolean
}

export function Panel({ title, behind, legend, note, wide, ...plot }: Props) {
  return (
    <section class={wide ? 'card stack panel wide' : 'card stack panel'}>
      <div class="row wrap heading">
        <h2>{title}</h2>
        <span class="muted hint">{note}</span>
      </div>
      <Chart
        label={`${title}, over time`}
        height={170}
        onPick={(from, to) => go(behind({ from: timestamp(from), to: timestamp(to) }))}
        {...plot}
      />
      <div class="row wrap legend">
        {legend.map(({ name, hue, figure, href }) => (
          <a key={name} class="row" href={href}>
            {hue && <Swatch hue={hue} />}
            <bdi class="clip">{name}</bdi> <b class="number">{figure}</b>
          </a>
        ))}
      </div>
    </section>
  )
}
