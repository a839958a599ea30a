import { BookmarkPlus } from 'lucide-preact'
import { useState } from 'preact/hooks'
import { Dialog } from '../components/Dialog'
import { submitting } from '../components/form'
import { fieldOf, Problem } from '../components/Problem'
import { go, href, type Params, paramsOf, paths, queryOf, useAddress, without } from '../lib/address'
import { useDraft } from '../lib/draft'
import { setFilters, textOf } from '../search/words'
import { useWrite } from '../server/queries'
import { FilterBadges } from './parts'
import { useViews } from './views'

/** The name that the dialog offers. A view sets it before it sends its reader off to change its filter. */
export const useViewName = () => useDraft('view name')

export function SaveView() {
  const [open, setOpen] = useState(false)
  return (
    <>
      <button type="button" class="button small quiet" onClick={() => setOpen(true)}>
        <BookmarkPlus /> Save as view
      </button>
      {open && (
        <Dialog title="Save as view" onClose={() => setOpen(false)}>
          <SaveForm />
        </Dialog>
      )}
    </>
  )
}

function SaveForm() {
  const { params } = useAddress()
  const { data: views } = useViews()
  const { write, error, writing } = useWrite()
  const [name, setName] = useViewName()
  const [keepsWindow, setKeepsWindow] = useState(false)
  const [inOrder, setInOrder] = useState(!params.q)

  // The closest runs are a ranking and not a set, so a search is saved as one of the two kinds that are.
  const text = params.search ?? params.like
  const words = text && { phrase: undefined, q: undefined, [inOrder ? 'phrase' : 'q']: textOf(params) }
  const narrowed = views?.find((view) => view.name === params.view)
  const own = without(setFilters(params), 'view', 'like', 'arrived_from', 'arrived_to', ...(keepsWindow ? [] : ['from', 'to']))
  const filter: Params = { ...paramsOf(narrowed?.filter ?? ''), ...own, ...words }
  const replaced = views?.find((view) => view.name === name.trim())

  const save = submitting(async () => {
    if (!(await write((api) => api.saveView(name.trim(), { filter: queryOf(filter), alert: replaced?.alert })))) return
    go(href(paths.view(name.trim())))
    setName('')
  })
  return (
    <form class="stack dialog-form" onSubmit={save}>
      <label class="stack">
        Name
        <input
          class="field"
          dir="auto"
          autocomplete="off"
          required
          aria-invalid={fieldOf(error) === 'name'}
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
      </label>
      <FilterBadges filter={filter} />
      {text && (
        <label class="row">
          <input type="checkbox" checked={inOrder} onChange={() => setInOrder(!inOrder)} /> Only word for word
        </label>
      )}
      {(params.from || params.to) && (
        <label class="row">
          <input type="checkbox" checked={keepsWindow} onChange={() => setKeepsWindow(!keepsWindow)} /> Keep the time window
        </label>
      )}
      {replaced && <p class="muted">A view has this name. Its filter is replaced, and its alert stays.</p>}
      <Problem error={error} />
      <div class="row">
        <button type="submit" class="button primary" disabled={writing || !views}>
          {replaced ? 'Replace' : 'Save'}
        </button>
      </div>
    </form>
  )
}
