import type { EnrichScorer, PluginStatus } from '@mcpd/sdk'
import type { ComponentChildren } from 'preact'
import { Figure } from '../components/Figure'
import { Time } from '../components/Time'
import { href, paths } from '../lib/address'
import { count, milliseconds, plural, words } from '../lib/format'
import { Agreement } from './Agreement'
import { Backfill } from './Backfill'
import { ModelUse } from './ModelUse'

const stateHues = { serving: 'hue-good', stale: 'hue-warning', failed: 'hue-danger' }

function Offers({ title, children }: { title: string; children: ComponentChildren[] }) {
  return children.length === 0 ? null : (
    <>
      <dt>{title}</dt>
      <dd class="row wrap offers">{children}</dd>
    </>
  )
}

export function PluginCard({ plugin, scorers }: { plugin: PluginStatus; scorers: EnrichScorer[] }) {
  const { name, state, calls, failures, timeMs, activity, backlog } = plugin
  const hits = new Map(Object.entries(plugin.hits))
  return (
    <section class="card padded stack plugin" aria-label={name}>
      <div class="row wrap">
        <h2>{name}</h2>
        <span class="muted">{plugin.version}</span>
        <span class={`badge ${stateHues[state]}`}>{state}</span>
        {plugin.abilities.map((ability) => (
          <span key={ability} class="badge hue-accent">
            {words(ability)}
          </span>
        ))}
        <code class="push muted" title={`SHA-256 ${plugin.sha256}`}>
          {plugin.bundled ? 'bundled' : plugin.file} {plugin.sha256.slice(0, 12)}
        </code>
      </div>
      {plugin.description && <p class="muted">{plugin.description}</p>}
      {plugin.problem && (
        <p class={`note ${stateHues[state]}`}>
          {state === 'stale' && 'The file has changed and cannot be used, so the version loaded before still serves.\n'}
          {plugin.problem}
        </p>
      )}
      {state !== 'failed' && (
        <div class="figure-row">
          <Figure name="Calls" value={count(calls)} />
          <Figure name="Time" value={milliseconds(timeMs)} />
          <Figure name="Per call" value={calls ? milliseconds(timeMs / calls) : '–'} />
          <Figure name="Failures" value={count(failures)} bad={failures > 0} />
          {backlog && <Figure name="Backlog" value={count(backlog.runs) + (backlog.isPartial ? '+' : '')} />}
          {plugin.rules.length > 0 && <Figure name="Hits" value={count([...hits.values()].reduce((sum, n) => sum + n, 0))} />}
        </div>
      )}
      {plugin.model && <ModelUse use={plugin.model} />}
      {activity?.heldUp && <p class="note hue-warning">It is held up, and will catch up: {activity.heldUp}</p>}
      {plugin.lastFailureAt && !activity?.lastFailedRun && (
        <p class="note hue-danger">
          <Time at={plugin.lastFailureAt} /> {plugin.lastFailure}
        </p>
      )}
      {activity?.lastFailedRun && (
        <p class="note hue-danger">
          It failed on {count(activity.failedRuns)} of {plural(activity.runs, 'run')}: {activity.lastError}
          <a class="link" href={href(paths.run(activity.lastFailedRun))}>
            Open the last one
          </a>
        </p>
      )}
      {scorers.map(({ id, live, asksModel }) => (live || asksModel) && <Agreement key={id} scorer={id} />)}
      <dl class="facts">
        <Offers title="Rules">
          {plugin.rules.map((rule) => (
            <span key={rule} class={hits.get(rule) ? 'badge hue-accent' : 'badge'}>
              {rule} {hits.has(rule) && <b>{count(hits.get(rule) ?? 0)}</b>}
            </span>
          ))}
        </Offers>
        <Offers title="Scorers">
          {plugin.scorers.map((scorer) => (
            <a key={scorer} class="badge" href={href(paths.runs, { has_score: scorer })} title="The runs that it scored">
              {scorer}
            </a>
          ))}
        </Offers>
        <Offers title="Facets">
          {plugin.facets.map((facet) => (
            <span key={facet} class="badge">
              {facet}
            </span>
          ))}
        </Offers>
      </dl>
      {backlog && <Backfill plugin={plugin} />}
    </section>
  )
}
