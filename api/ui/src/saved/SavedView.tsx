import { type AlertChange, type AlertDelivery, type AlertStatus, NotFoundError, type View } from '@mcpd/sdk'
import { ArrowLeft } from 'lucide-preact'
import { Menu } from '../components/Menu'
import { NotFound } from '../components/NotFound'
import { Problem } from '../components/Problem'
import { Progress } from '../components/Progress'
import { Time } from '../components/Time'
import { go, href, paramsOf, paths, useAddress } from '../lib/address'
import { plural } from '../lib/format'
import { shortTime } from '../lib/time'
import { useTitle } from '../lib/title'
import { useCapabilities } from '../server/capabilities'
import { useRead, useWrite } from '../server/queries'
import { AlertForm } from './AlertForm'
import { FailingChannels, FilterBadges, StateBadge } from './parts'
import { NextToReview } from './Review'
import { useViewName } from './SaveView'
import { conditionOf, measureOf, refreshMs, reviewOf, runsOf } from './views'

export function SavedView({ id: name }: { id: string }) {
  useTitle(name, 'Views')
  return useAddress().params.tab === 'review' ? <NextToReview key={name} view={name} /> : <Settings key={name} name={name} />
}

function Settings({ name }: { name: string }) {
  const { alerts } = useCapabilities()
  const read = useRead(['view', name], (api, call) => api.getView(name, {}, call), { every: refreshMs })
  const { data: view } = read
  if (read.error instanceof NotFoundError) {
    return <NotFound what="view" list="views" />
  }
  return (
    <div class="page narrow">
      <Progress of={read} />
      {view && (
        <>
          <Header view={view} />
          <FailingChannels />
          <section class="card padded stack" aria-label="Alert">
            <div class="row wrap">
              <h2>Alert</h2>
              {view.status && <Standing status={view.status} />}
            </div>
            {alerts ? (
              <AlertForm view={view} />
            ) : (
              <p class="muted">
                This server has no channel to alert on. Name one under <code>channels</code> in its config file, and restart it.
              </p>
            )}
          </section>
          {view.history && <History changes={view.history} />}
        </>
      )}
    </div>
  )
}

function Header({ view: { name, filter } }: { view: View }) {
  const { write, error } = useWrite()
  const [, offerName] = useViewName()
  const remove = async () => (await write((api) => api.deleteView(name))) && go(href(paths.views))
  return (
    <header class="stack">
      <div class="row wrap">
        <a class="button quiet icon back" href={href(paths.views)} aria-label="All views" title="All views">
          <ArrowLeft />
        </a>
        <h1 class="clip" dir="auto">
          {name}
        </h1>
        <span class="row wrap push">
          <a class="button" href={runsOf(name)}>
            Runs
          </a>
          <a class="button" href={href(paths.overview, { view: name })}>
            Overview
          </a>
          <a class="button" href={reviewOf(name)}>
            Review
          </a>
          <Menu label="Delete" face="Delete" choices={[{ name: 'Delete the view and its alert', choose: remove }]} />
        </span>
      </div>
      <div class="row wrap">
        <FilterBadges filter={paramsOf(filter)} />
        <a class="link hint" href={href(paths.runs, paramsOf(filter))} onClick={() => offerName(name)}>
          Change the filter
        </a>
      </div>
      <Problem error={error} />
    </header>
  )
}

function Standing({ status: { state, since, reason, isOpen, calmSince } }: { status: AlertStatus }) {
  return (
    <>
      <StateBadge state={state} />
      <span class="muted">
        since {shortTime(since)}
        {reason && `: ${reason}`}
        {state === 'unknown' && isOpen && '. It had fired, and is not resolved'}
        {calmSince && `, and within bounds since ${shortTime(calmSince)}`}
      </span>
    </>
  )
}

function History({ changes }: { changes: AlertChange[] }) {
  return (
    <section class="card padded stack" aria-label="History">
      <h2>History</h2>
      <ol class="stack">
        {changes.toReversed().map(({ id, at, state, reason, value, runs, alert, delivery }) => (
          <li key={id} class="row wrap">
            <span class="muted">
              <Time at={at} />
            </span>
            <StateBadge state={state} />
            <span title={conditionOf(alert)}>
              {reason ?? `${measureOf(alert.measure).label} ${measureOf(alert.measure).format(value ?? 0)} over ${alert.over}`}
              {!reason && alert.measure !== 'runs' && `, of ${plural(runs, 'run')}`}
            </span>
            {delivery && <Delivery delivery={delivery} channel={alert.channel} />}
          </li>
        ))}
      </ol>
    </section>
  )
}

function Delivery({
  delivery: { deliveredAt, attempts, lastError, nextAttempt },
  channel,
}: {
  delivery: AlertDelivery
  channel?: string
}) {
  if (deliveredAt) return <span class="push muted">Delivered to {channel}</span>
  if (!lastError) return <span class="push muted">On its way to {channel}</span>
  return (
    <span class="push danger">
      Not delivered after {plural(attempts, 'attempt')}: {lastError}.{nextAttempt && ` The next is at ${shortTime(nextAttempt)}.`}
    </span>
  )
}
