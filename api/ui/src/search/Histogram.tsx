import { useEffect, useRef } from 'preact/hooks'
import { Chart, Swatch } from '../components/Chart'
import { Problem } from '../components/Problem'
import { gridOf, spread } from '../components/plot'
import { change, filtersOf, useAddress, without } from '../lib/address'
import { compact, count, plural } from '../lib/format'
import { zone } from '../lib/time'
import { useRead } from '../server/queries'
import type { Source } from './source'

interface Props {
  source: Pick<Source<unknown>, 'signal' | 'noun'>
  /** It counts again when this changes. */
  version: string
}

/** A list's rows over time: since when, and is it still happening? */
export function Histogram({ source, version }: Props) {
  const filters = without(filtersOf(useAddress().params), 'sort', 'order')
  const tz = zone()
  const { data, error, loading, reload } = useRead(['histogram', source.signal, filters, tz], (api, call) =>
    api.getHistogram({ ...filters, signal: source.signal, tz }, call),
  )
  const counted = useRef(version)
  useEffect(() => {
    if (!loading && counted.current !== version) reload()
    counted.current = version
  }, [version])

  const grid = data && gridOf(data)
  const errors = data?.buckets.reduce((sum, bucket) => sum + bucket.errorCount, 0) ?? 0
  return (
    <section class="card histogram" aria-label="Over time" aria-busy={loading}>
      <Problem error={error} retry={reload} />
      {data && grid && (
        <>
          <div class="row number">
            <b>{plural(data.total, source.noun)}</b>
            {errors > 0 && (
              <span class="row muted">
                &ensp;
                <Swatch hue="bar-danger" /> {source.signal === 'logs' ? plural(errors, 'error') : `${count(errors)} failed`}
              </span>
            )}
            {!!data.outside && (
              <span class="muted hint clip">{count(data.outside)} with a time that cannot be right, not drawn</span>
            )}
            <span class="push muted hint wide-only">Drag to narrow the window</span>
          </div>
          <Chart
            label={`${plural(data.total, source.noun)} over time`}
            kind="bars"
            counts
            height={102}
            format={compact}
            grid={grid}
            series={[
              {
                name: 'Errors',
                hue: 'bar-danger',
                values: spread(grid, data.buckets, (bucket) => bucket.errorCount || undefined),
              },
              {
                name: 'Others',
                hue: 'bar',
                values: spread(grid, data.buckets, (bucket) => bucket.count - bucket.errorCount || undefined),
              },
            ]}
            onPick={({ window }) => change(window)}
          />
        </>
      )}
    </section>
  )
}
