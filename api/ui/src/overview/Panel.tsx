import type { ComponentChildren } from 'preact'
import { Chart, type Pick, Swatch } from '../components/Chart'
import type { Plot } from '../components/plot'
import { go } from '../lib/address'

export interface LegendEntry {
  name: string
  hue?: string
  figure: string
  href?: string
}

interface Props extends Omit<Plot, 'height'> {
  title: string
  /** The runs behind a stretch of the chart. */
  behind(pick: Pick): string | undefined
  legend: LegendEntry[]
  note?: ComponentChildren
  wide?: boolean
}

export function Panel({ title, behind, legend, note, wide, ...plot }: Props) {
  const open = (pick: Pick) => {
    const runs = behind(pick)
    if (runs) go(runs)
  }
  return (
    <section class={wide ? 'card stack panel wide' : 'card stack panel'} aria-label={title}>
      <div class="row wrap heading">
        <h2>{title}</h2>
        <span class="muted hint">{note}</span>
      </div>
      <Chart label={`${title}, over time`} height={170} onPick={open} {...plot} />
      <div class="row wrap legend">
        {legend.map(({ name, hue, figure, href }) => {
          const Tag = href ? 'a' : 'span'
          return (
            <Tag key={name} class="row" href={href}>
              {hue && <Swatch hue={hue} />}
              <bdi class="clip">{name}</bdi> <b class="number">{figure}</b>
            </Tag>
          )
        })}
      </div>
    </section>
  )
}
