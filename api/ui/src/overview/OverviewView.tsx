import type { CallOptions, Mcpd } from '@mcpd/sdk'
import { Blank } from '../components/Blank'
import { fieldOf, Warning } from '../components/Problem'
import { Progress } from '../components/Progress'
import { Share } from '../components/Share'
import { href, hrefWith, type Params, paths } from '../lib/address'
import { resolve, width, zone } from '../lib/time'
import { useTitle } from '../lib/title'
import { SendersNotice } from '../runs/SendersNotice'
import { ViewStrip } from '../saved/ViewStrip'
import { FilterBar } from '../search/FilterBar'
import { runFilters } from '../search/filters'
import { WindowPicker } from '../search/WindowPicker'
import { useRunFilter } from '../search/words'
import { useCapabilities } from '../server/capabilities'
import { useRead } from '../server/queries'
import { Breakdown } from './Breakdown'
import { CostPanel, ErrorPanel, LatencyPanel, ScorePanel, VolumePanel } from './panels'
import { Totals } from './Totals'

const usualWindow = '-24h'
const buckets = ['1s', '5s', '15s', '1m', '5m', '15m', '30m', '1h', '3h', '6h', '12h', '1d', '7d', '30d']
const mostBuckets = 60
const refreshMs = 15_000

/** A saved view, or the link of an alert, names its runs itself, and no usual window may cut them. */
const isWhole = (params: Params) => !!(params.view || params.arrived_from)

/** The window that holds all the runs is the one that their histogram draws. */
async function withWindow(api: Mcpd, filters: Params, call: CallOptions): Promise<Params> {
  if (filters.from || !isWhole(filters)) return filters
  const { from, to } = await api.getHistogram(filters, call)
  return { ...filters, from, to }
}

/** Everything counts under its run's start, so that all the charts of one day speak of the same runs. */
async function load(api: Mcpd, asked: Params, tz: string, call: CallOptions) {
  const filters = await withWindow(api, asked, call)
  const length = resolve(filters.to ?? '-0s') - resolve(filters.from ?? usualWindow)
  const bucket = buckets.find((candidate) => length / width(candidate) <= mostBuckets) ?? '365d'
  const question = { ...filters, bucket, tz, by: 'run' } as const
  const [summary, costs, scores] = await Promise.all([
    api.getSummary(question, call),
    api.getCost({ ...question, groupBy: 'model' }, call),
    api.getScoreSummary(question, call),
  ])
  return { filters, summary, costs, scores }
}

export function OverviewView() {
  useTitle('Overview')
  const asked = useRunFilter()
  // With only an end, the server counts the day before it.
  const filters: Params = { from: asked.to || isWhole(asked) ? undefined : usualWindow, ...asked }
  const tz = zone()
  const read = useRead(['overview', filters, tz], (api, call) => load(api, filters, tz, call), { every: refreshMs })
  const { data, error, loading } = read
  const invalid = fieldOf(error)

  return (
    <div class="page">
      <div class="row wrap">
        <h1>Overview</h1>
        <span class="push" />
        <WindowPicker fallback={isWhole(asked) ? undefined : usualWindow} invalid={invalid === 'from' || invalid === 'to'} />
      </div>
      <FilterBar filters={runFilters(useCapabilities())} invalid={invalid} boxed={[]}>
        <Share class="button small quiet" settled={filters} />
      </FilterBar>
      <ViewStrip />
      <SendersNotice />
      <Progress of={read} />
      {data?.summary.warnings?.map((warning) => (
        <Warning key={warning} text={warning} />
      ))}
      {data?.summary.traceCount === 0 && <NoRuns filters={filters} />}
      {data && data.summary.traceCount > 0 && (
        <div class="panels" aria-busy={loading}>
          <Totals summary={data.summary} />
          <VolumePanel summary={data.summary} />
          <ErrorPanel summary={data.summary} />
          <LatencyPanel summary={data.summary} />
          <CostPanel costs={data.costs} />
          <ScorePanel scores={data.scores} />
          <Breakdown filters={data.filters} refreshMs={refreshMs} />
        </div>
      )}
    </div>
  )
}

function NoRuns({ filters }: { filters: Params }) {
  return (
    <div class="card">
      <Blank title="No runs in this window">
        <div class="row wrap">
          {filters.from !== '-30d' && (
            <a class="button primary" href={hrefWith({ from: '-30d', to: undefined })}>
              Show the last 30 days
            </a>
          )}
          <a class="button" href={href(paths.runs, { ...filters, from: undefined, to: undefined })}>
            List the runs of all time
          </a>
        </div>
      </Blank>
    </div>
  )
}
