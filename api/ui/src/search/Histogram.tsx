import type { AnalyticsHistogram } from '@mcpd/sdk'
import { useEffect, useRef } from 'preact/hooks'
import { Chart, Swatch } from '../components/Chart'
import { Problem } from '../components/Problem'
import { gridOf, spread } from '../components/plot'
import { change, type Params } from '../lib/address'
import { compact, count, plural } from '../lib/format'
import { timestamp, width, zone } from '../lib/time'
import { useRead } from '../server/queries'
import type { Source } from './source'

type Kind = Pick<Source<unknown>, 'signal' | 'noun'>

interface Props {
  source: Kind
  filters: Params
  /** It counts again when this changes. */
  version: string
}

/** A list's rows over time: since when, and is it still happening? */
export function Histogram({ source, filters, version }: Props) {
  const tz = zone()
  const { data, error, loading, reload } = useRead(['histogram', source.signal, filters, tz], async (api, call) => ({
    which: filters.phrase ? 'word for word' : filters.q && 'with all the words',
    ...(await api.getHistogram({ ...filters, signal: source.signal, tz }, call)),
  }))
  const counted = useRef(version)
  useEffect(() => {
    if (!loading && counted.current !== version) reload()
    counted.current = version
  }, [version])

  return (
    <section class="card histogram" aria-label="Over time" aria-busy={loading}>
      <Problem error={error} retry={reload} />
      {data && !error && <Bars source={source} histogram={data} which={data.which} />}
    </section>
  )
}

const closestBuckets = 60

/** The closest rows are a ranking, which the server cannot count. There is one page of them, so the page can. */
export function ClosestHistogram({ source, times }: { source: Kind; times: string[] }) {
  if (times.length === 0) return null
  const moments = times.map(Date.parse)
  const step = Math.max(width('1m'), Math.ceil((Math.max(...moments) - Math.min(...moments) + 1) / closestBuckets))
  const edges = Array.from({ length: closestBuckets + 1 }, (_, i) => timestamp(Math.min(...moments) + i * step))
  const buckets = times.map((at) => ({ timestamp: at, count: 1, errorCount: 0 }))
  const histogram = { from: edges[0] ?? '', to: edges.at(-1) ?? '', edges, buckets, total: times.length }
  return (
    <section class="card histogram" aria-label="Over time">
      <Bars source={{ ...source, noun: `closest ${source.noun}` }} histogram={histogram} />
    </section>
  )
}

function Bars({ source: { noun, signal }, histogram, which }: { source: Kind; histogram: AnalyticsHistogram; which?: string }) {
  const { buckets, total, outside } = histogram
  const grid = gridOf(histogram)
  const errors = buckets.reduce((sum, bucket) => sum + bucket.errorCount, 0)
  return (
    <>
      <div class="row number">
        <span class="clip">
          <b>{plural(total, noun)}</b> {which}
        </span>
        {errors > 0 && (
          <span class="row muted errors">
            <Swatch hue="bar-danger" /> {signal === 'logs' ? plural(errors, 'error') : `${count(errors)} failed`}
          </span>
        )}
        {!!outside && <span class="muted hint clip">{count(outside)} with a time that cannot be right, not drawn</span>}
        <span class="push muted hint wide-only">Drag to narrow the window</span>
      </div>
      <Chart
        label={`${plural(total, noun)} over time`}
        kind="bars"
        counts
        height={102}
        format={compact}
        grid={grid}
        series={[
          { name: 'Errors', hue: 'bar-danger', values: spread(grid, buckets, (bucket) => bucket.errorCount || undefined) },
          {
            name: 'Others',
            hue: 'bar',
            values: spread(grid, buckets, (bucket) => bucket.count - bucket.errorCount || undefined),
          },
        ]}
        onPick={({ window }) => change(window)}
      />
    </>
  )
}
