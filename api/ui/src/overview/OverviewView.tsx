import type { CallOptions, Mcpd } from '@mcpd/sdk'
import { Blank } from '../components/Blank'
import { fieldOf, Warning } from '../components/Problem'
import { Progress } from '../components/Progress'
import { Share } from '../components/Share'
import { filtersOf, href, hrefWith, type Params, paths, useAddress } from '../lib/address'
import { resolve, width } from '../lib/time'
import { useTitle } from '../lib/title'
import { chipsOf, FilterBar } from '../search/FilterBar'
import { runFilters } from '../search/filters'
import { WindowPicker } from '../search/WindowPicker'
import { useCapabilities } from '../server/capabilities'
import { useRead } from '../server/queries'
import { CostPanel, ErrorPanel, LatencyPanel, ScorePanel, VolumePanel } from './panels'
import { Totals } from './Totals'

const usualWindow = '-24h'
const buckets = ['1s', '5s', '15s', '1m', '5m', '15m', '30m', '1h', '3h', '6h', '12h', '1d', '7d', '30d']
const mostBuckets = 60

const refreshMs = 15_000

async function load(api: Mcpd, filters: Params, call: CallOptions) {
  const { from = usualWindow, to } = filters
  const length = resolve(to ?? '-0s') - resolve(from)
  const bucket = buckets.find((candidate) => length / width(candidate) <= mostBuckets) ?? '365d'
  const [summary, costs, scores] = await Promise.all([
    api.getSummary({ ...filters, bucket }, call),
    api.getCost({ ...filters, bucket, groupBy: 'model' }, call),
    api.getScoreSummary({ from, to, bucket }, call),
  ])
  return { summary, costs, scores }
}

export function OverviewView() {
  useTitle('Overview')
  const { params } = useAddress()
  const filters: Params = { from: usualWindow, ...filtersOf(params) }
  const read = useRead(['overview', filters], (api, call) => load(api, filters, call), { every: refreshMs })
  const { data, error, loading } = read
  const invalid = fieldOf(error)
  const runs = (more: Params = {}) => href(paths.runs, { ...filters, ...more })
  const filtered = !!params.q || Object.keys(chipsOf(params)).length > 0

  return (
    <div class="page">
      <div class="row wrap">
        <h1>Overview</h1>
        {params.q && <bdi class="muted clip">of the runs that hold “{params.q}”</bdi>}
        <span class="push" />
        <WindowPicker fallback={usualWindow} invalid={invalid === 'from' || invalid === 'to'} />
      </div>
      <FilterBar filters={runFilters(useCapabilities())} invalid={invalid}>
        <Share class="button small quiet" settled={filters} />
      </FilterBar>
      <Progress of={read} />
      {data?.summary.warnings?.map((warning) => (
        <Warning key={warning} text={warning} />
      ))}
      {data?.summary.traceCount === 0 ? (
        <div class="card">
          <Blank title="No runs in this window">
            <div class="row wrap">
              {filters.from !== '-30d' && (
                <a class="button primary" href={hrefWith({ from: '-30d', to: undefined })}>
                  Show the last 30 days
                </a>
              )}
              <a class="button" href={runs({ from: undefined, to: undefined })}>
                List the runs of all time
              </a>
            </div>
          </Blank>
        </div>
      ) : (
        data && (
          <div class="panels" aria-busy={loading}>
            <Totals summary={data.summary} runs={runs} />
            <VolumePanel summary={data.summary} runs={runs} />
            <ErrorPanel summary={data.summary} runs={runs} />
            <LatencyPanel summary={data.summary} runs={runs} />
            <CostPanel costs={data.costs} runs={runs} />
            <ScorePanel
              scores={data.scores}
              filtered={filtered}
              runs={(more) => href(paths.runs, { from: filters.from, to: filters.to, ...more })}
            />
          </div>
        )
      )}
    </div>
  )
}
