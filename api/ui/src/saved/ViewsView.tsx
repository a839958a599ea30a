import type { ListedView } from '@mcpd/sdk'
import { Blank } from '../components/Blank'
import { Progress } from '../components/Progress'
import { href, paramsOf, paths } from '../lib/address'
import { plural } from '../lib/format'
import { useTitle } from '../lib/title'
import { FailingChannels, FilterBadges, StateBadge } from './parts'
import { conditionOf, reviewOf, runsOf, useViews } from './views'

export function ViewsView() {
  useTitle('Views')
  const read = useViews()
  return (
    <div class="page narrow">
      <div class="row wrap heading">
        <h1>Views</h1>
        <p class="muted">Saved searches. Each can alert, and can be reviewed run by run.</p>
      </div>
      <Progress of={read} />
      <FailingChannels />
      {read.data?.length === 0 && (
        <div class="card">
          <Blank title="No views yet">
            <p>Search or filter the runs, then choose “Save as view”.</p>
            <a class="button" href={href(paths.runs)}>
              Go to the runs
            </a>
          </Blank>
        </div>
      )}
      {read.data?.map((view) => (
        <ViewCard key={view.name} view={view} />
      ))}
    </div>
  )
}

function ViewCard({ view: { name, filter, alert, status, runCount, problem } }: { view: ListedView }) {
  return (
    <section class="card padded stack" aria-label={name}>
      <div class="row wrap">
        <h2 class="clip">
          <a class="value" dir="auto" href={href(paths.view(name))}>
            {name}
          </a>
        </h2>
        {status && <StateBadge {...status} />}
        {alert && <span class="muted">{conditionOf(alert)}</span>}
        <span class="row push">
          {runCount !== undefined && (
            <a class="button small quiet number" href={runsOf(name)}>
              {plural(runCount, 'run')}
            </a>
          )}
          <a class="button small" href={reviewOf(name)}>
            Review
          </a>
        </span>
      </div>
      <FilterBadges filter={paramsOf(filter)} />
      {status?.reason && <p class="muted sentence">{status.reason}.</p>}
      {problem && <p class="note hue-danger">{problem}</p>}
    </section>
  )
}
