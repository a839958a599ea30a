import type { Alert, View } from '@mcpd/sdk'
import { submitting } from '../components/form'
import { fieldOf, Problem } from '../components/Problem'
import { toast } from '../components/Toast'
import { useDraft } from '../lib/draft'
import { useCapabilities } from '../server/capabilities'
import { useRead, useWrite } from '../server/queries'
import { AlertPreview } from './AlertPreview'
import { useChannels } from './parts'
import { measureOf, measures } from './views'

/** An alert as its form holds it. */
type Fields = Record<'measure' | 'side' | 'threshold' | 'over' | 'minRuns' | 'channel', string>

/** Scaling must not show 7 % as 7.000000000000001. */
const tidy = (n: number) => Number(n.toPrecision(12))

function fieldsOf(alert: Alert | undefined, firstChannel = ''): Fields {
  const { measure = 'runs', above, below, over = '10m', minRuns, channel = firstChannel } = alert ?? {}
  const threshold = String(tidy((above ?? below ?? 0) * (measureOf(measure).scale ?? 1)))
  return { measure, side: below === undefined ? 'above' : 'below', threshold, over, minRuns: String(minRuns ?? ''), channel }
}

function alertOf({ measure, side, threshold, over, minRuns, channel }: Fields): Alert | undefined {
  const bound = tidy(Number(threshold) / (measureOf(measure).scale ?? 1))
  if (!threshold.trim() || Number.isNaN(bound) || !over || !/^\d*$/.test(minRuns)) return
  return { measure, [side]: bound, over, minRuns: minRuns ? Number(minRuns) : undefined, channel }
}

function useScorers(): string[] {
  const { discovery } = useCapabilities()
  const read = useRead(['scorer ids'], (api, call) => api.discover({ facet: 'scorer_id' }, call), { when: discovery })
  return read.data?.values.map(({ value }) => value) ?? []
}

export function AlertForm({ view }: { view: View }) {
  const { write, error, writing } = useWrite()
  const channels = useChannels().map((channel) => channel.name)
  const scores = useScorers().map((scorer) => `score:${scorer}`)
  // Only what was changed is kept, so that the rest follows the saved alert.
  const [draft, setDraft] = useDraft(`alert ${useCapabilities().defaultProject} ${view.name}`)
  const changes: Partial<Fields> = JSON.parse(draft || '{}')
  const fields = { ...fieldsOf(view.alert, channels[0]), ...changes }
  const alert = alertOf(fields)
  const { unit } = measureOf(fields.measure)

  const field = (name: keyof Fields, wireName: string = name) => ({
    class: 'field',
    value: fields[name],
    'aria-invalid': fieldOf(error) === wireName,
    onInput: (event: Event) => setDraft(JSON.stringify({ ...changes, [name]: (event.currentTarget as HTMLInputElement).value })),
  })
  const options = (values: string[], label = (value: string) => value) =>
    [...new Set(values)].map((value) => (
      <option key={value} value={value}>
        {label(value)}
      </option>
    ))

  async function save(next: Alert | undefined): Promise<void> {
    if (!(await write((api) => api.saveView(view.name, { filter: view.filter, alert: next })))) return
    setDraft('')
    toast(next ? 'Saved' : 'The alert is off')
  }
  const sendTest = () =>
    write(async (api) => {
      const { isDelivered, failure } = await api.testChannel(fields.channel, { view: view.name })
      if (!isDelivered) throw new Error(`The test did not reach ${fields.channel}: ${failure}`)
      toast(`Delivered a test to ${fields.channel}`)
    })

  return (
    <form class="stack alert-form" onSubmit={submitting(() => alert && save(alert))}>
      <div class="row wrap">
        <label class="stack">
          Measure
          <select {...field('measure')}>
            {options([...measures.keys(), ...scores, fields.measure], (name) => measureOf(name).label)}
          </select>
        </label>
        <label class="stack">
          Fires
          <select {...field('side')}>{options(['above', 'below'])}</select>
        </label>
        <label class="stack">
          Threshold{unit && ` (${unit})`}
          <input {...field('threshold', fields.side)} inputMode="decimal" pattern="-?\d*\.?\d+" title="A number" required />
        </label>
        <label class="stack">
          Over the last
          <input {...field('over')} title="Such as 10m, 1h or 1d" required />
        </label>
        <label class="stack">
          Fewest runs
          <input
            {...field('minRuns', 'min_runs')}
            inputMode="numeric"
            pattern="\d+"
            placeholder="default"
            title="With fewer, it cannot tell"
          />
        </label>
        <label class="stack">
          Channel
          <select {...field('channel')}>{options([...channels, fields.channel])}</select>
        </label>
      </div>
      {alert && <AlertPreview view={view} alert={alert} />}
      <Problem error={error} />
      <div class="row wrap">
        <button type="submit" class="button primary" disabled={writing}>
          {view.alert ? 'Save the alert' : 'Turn the alert on'}
        </button>
        <button type="button" class="button" disabled={writing} onClick={sendTest}>
          Send a test
        </button>
        {view.alert && (
          <button type="button" class="button" disabled={writing} onClick={() => save(undefined)}>
            Turn it off
          </button>
        )}
      </div>
    </form>
  )
}
