import type { EnrichBackfill, PluginStatus } from '@mcpd/sdk'
import { useState } from 'preact/hooks'
import { Dialog } from '../components/Dialog'
import { Problem } from '../components/Problem'
import { Progress } from '../components/Progress'
import { count, dollars, plural } from '../lib/format'
import { useCapabilities } from '../server/capabilities'
import { useRead, useWrite } from '../server/queries'

const windows = { '-24h': 'The last day', '-7d': 'The last week', '-30d': 'The last 30 days', '': 'All time' }

function costOf({ estimate }: EnrichBackfill, callsPerDay = 0): string {
  if (!estimate?.calls) return 'It calls no model.'
  const calls = `It makes about ${plural(estimate.calls, 'call')} to the model`
  const price = estimate.mostDollars
    ? `for about ${dollars(estimate.dollars ?? 0)} and at most ${dollars(estimate.mostDollars)}`
    : 'which has no known price'
  const pace = estimate.calls > callsPerDay ? ` The budget allows ${count(callsPerDay)} calls a day.` : ''
  return `${calls}, ${price}.${pace}`
}

function Estimate({ plugin, onClose }: { plugin: PluginStatus; onClose(): void }) {
  const { defaultProject: project } = useCapabilities()
  const [from, setFrom] = useState('-7d')
  const read = useRead(['backfill', plugin.name, from], (api, call) =>
    api.startBackfill(plugin.name, { project, from, dryRun: true }, {}, call),
  )
  const { write, error, writing } = useWrite()
  const start = async () => {
    if (await write((api) => api.startBackfill(plugin.name, { project, from, confirm: true }))) onClose()
  }
  const plan = read.loading ? undefined : read.data
  return (
    <Dialog title={`Apply ${plugin.name} to stored runs`} onClose={onClose}>
      <div class="stack dialog-form">
        <label class="row">
          Runs of
          <select class="field" value={from} onChange={(event) => setFrom(event.currentTarget.value)}>
            {Object.entries(windows).map(([value, name]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <Progress of={read} />
        {plan && (
          <p>
            This covers {plural(plan.total, 'run')} in {project}. {costOf(plan, plugin.model?.callsPerDay)}
          </p>
        )}
        <Problem error={error} />
        <button type="button" class="button primary" disabled={!plan?.total || writing} onClick={start}>
          Start the backfill
        </button>
      </div>
    </Dialog>
  )
}

/** Starts a backfill once its cost has been shown, or stops the one under way. */
export function Backfill({ plugin }: { plugin: PluginStatus }) {
  const [asking, setAsking] = useState(false)
  const { write, error } = useWrite()
  const left = plugin.backlog?.inBackfill
  return (
    <div class="row wrap">
      {left ? (
        <>
          <span>A backfill has {plural(left, 'run')} to go.</span>
          <button type="button" class="button small" onClick={() => write((api) => api.stopBackfill(plugin.name))}>
            Stop it
          </button>
        </>
      ) : (
        <button type="button" class="button small" onClick={() => setAsking(true)}>
          Backfill…
        </button>
      )}
      <Problem error={error} />
      {asking && <Estimate plugin={plugin} onClose={() => setAsking(false)} />}
    </div>
  )
}
