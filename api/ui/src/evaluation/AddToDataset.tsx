import { ListPlus } from 'lucide-preact'
import { useState } from 'preact/hooks'
import { Dialog } from '../components/Dialog'
import { submitting } from '../components/form'
import { fieldOf, Problem } from '../components/Problem'
import { toast } from '../components/Toast'
import type { Params } from '../lib/address'
import { useDraft } from '../lib/draft'
import { count, plural } from '../lib/format'
import { useKeys } from '../lib/keys'
import { FilterBadges } from '../saved/parts'
import { useRead, useWrite } from '../server/queries'
import { useDatasets } from './DatasetsView'

/** What is added: one run, or else all that a filter selects. */
interface Runs {
  traceId?: string
  filter?: Params
}

export function AddToDataset({ class: look, ...runs }: Runs & { class: string }) {
  const [open, setOpen] = useState(false)
  useKeys({ a: () => setOpen(true) })
  return (
    <>
      <button type="button" class={look} aria-label="Add to dataset" title="Add to dataset (a)" onClick={() => setOpen(true)}>
        <ListPlus /> <span class="wide-only">Add to dataset</span>
      </button>
      {open && (
        <Dialog title="Add to dataset" onClose={() => setOpen(false)}>
          <AddForm {...runs} onDone={() => setOpen(false)} />
        </Dialog>
      )}
    </>
  )
}

function AddForm({ traceId, filter, onDone }: Runs & { onDone(): void }) {
  const { write, error, writing } = useWrite()
  // The name stays, since the next run usually goes the same way.
  const [name, setName] = useDraft('dataset name')
  const datasets = useDatasets().data ?? []
  const total = useRead(['runs to add', filter], async (api, call) => (await api.getHistogram(filter, call)).total, {
    when: !!filter,
  })

  const add = submitting(async () => {
    const isAdded = await write(async (api) => {
      const { added, changed, unchanged, skipped } = await api.addRuns(
        name.trim(),
        { traceIds: traceId ? [traceId] : undefined },
        filter,
      )
      if (added + changed + unchanged === 0) throw new Error('Nothing was added: no question was found to make a case of.')
      const others = [
        changed && `changed ${count(changed)}`,
        unchanged && `${count(unchanged)} already there`,
        skipped && `${count(skipped)} without a question`,
      ]
      toast([`Added ${plural(added, 'case')}`, ...others].filter(Boolean).join(', '))
    })
    if (isAdded) onDone()
  })
  return (
    <form class="stack dialog-form" onSubmit={add}>
      <p class="muted">A run’s question becomes a case, and its latest correction the expected answer.</p>
      <label class="stack">
        Dataset
        <input
          class="field"
          list="datasets"
          dir="auto"
          autocomplete="off"
          required
          placeholder="A new name, or one that is there"
          aria-invalid={fieldOf(error) === 'name'}
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        <datalist id="datasets">
          {datasets.map((dataset) => (
            <option key={dataset.name} value={dataset.name} />
          ))}
        </datalist>
      </label>
      {filter && <FilterBadges filter={filter} />}
      <Problem error={error ?? total.error} />
      <div class="row">
        <button type="submit" class="button primary" disabled={writing}>
          Add {total.data === undefined ? (traceId ? 'this run' : 'these runs') : plural(total.data, 'run')}
        </button>
      </div>
    </form>
  )
}
