import { type CaseList, type DatasetCase, NotFoundError } from '@mcpd/sdk'
import { ArrowLeft, Pencil } from 'lucide-preact'
import { submitting } from '../components/form'
import { Json } from '../components/Json'
import { Menu } from '../components/Menu'
import { NotFound } from '../components/NotFound'
import { Problem } from '../components/Problem'
import { Progress } from '../components/Progress'
import { LongText } from '../components/Text'
import { go, href, paths } from '../lib/address'
import { useDraft } from '../lib/draft'
import { parseExactly, textAsSent } from '../lib/exact'
import { between } from '../lib/time'
import { useTitle } from '../lib/title'
import { useCapabilities } from '../server/capabilities'
import { shellQuote } from '../server/client'
import { usePages, useWrite } from '../server/queries'

export function DatasetView({ id: name }: { id: string }) {
  useTitle(name, 'Datasets')
  const { write, error } = useWrite()
  const read = usePages<CaseList>(['cases', name], (api, before, call) =>
    api.listCases(name, { cursor: before?.page.nextCursor }, call),
  )
  // Each page is sorted alone, so that loading another moves no case.
  const cases = read.data?.flatMap((page) => page.cases.toSorted((a, b) => between(b.addedAt, a.addedAt))) ?? []
  const remove = async () => (await write((api) => api.deleteDataset(name))) && go(href(paths.datasets))

  if (read.error instanceof NotFoundError) {
    return <NotFound what="dataset" list="datasets" />
  }
  return (
    <div class="page narrow">
      <header class="row">
        <a class="button quiet icon back" href={href(paths.datasets)} aria-label="All datasets" title="All datasets">
          <ArrowLeft />
        </a>
        <h1 class="clip" dir="auto">
          {name}
        </h1>
        <Menu
          label="Delete"
          class="button push"
          face="Delete"
          choices={[{ name: 'Delete the dataset and its cases', choose: remove }]}
        />
      </header>
      <p class="muted">
        Try a program on it with <code>mcpd eval {shellQuote(name)} --experiment ID --scorer exact_match -- COMMAND</code>
      </p>
      <Problem error={error} />
      <ol class="stack" aria-busy={read.loading && cases.length > 0}>
        {cases.map((item) => (
          <CaseCard key={item.id} dataset={name} item={item} />
        ))}
      </ol>
      <Progress of={read} />
      {read.hasMore && (
        <button type="button" class="button" onClick={read.more}>
          Show more cases
        </button>
      )}
    </div>
  )
}

function Value({ value }: { value: unknown }) {
  if (value === undefined) return <p class="muted">None</p>
  if (typeof value !== 'string') return <Json text={textAsSent(value)} />
  return (
    <p class="prose" dir="auto">
      <LongText text={value} />
    </p>
  )
}

const textFrom = (expected: unknown = ''): string => (typeof expected === 'string' ? expected : textAsSent(expected))

/** An answer that was JSON stays JSON, and must be valid. Any other is text. */
function expectedFrom(text: string, before: unknown): unknown {
  if (!text.trim()) return undefined
  return before === undefined || typeof before === 'string' ? text : parseExactly(text)
}

function CaseCard({ dataset, item: { addedAt: _, ...item } }: { dataset: string; item: DatasetCase }) {
  const { write, error, writing } = useWrite()
  const { id = '', input, expected, traceId } = item
  // The draft is JSON, so that an emptied field differs from one that is not being edited.
  const [draft, setDraft] = useDraft(JSON.stringify(['expected', useCapabilities().defaultProject, dataset, id]))
  const text: string = JSON.parse(draft || '""')
  const edit = (typed: string) => setDraft(JSON.stringify(typed))
  const save = submitting(async () => {
    if (await write((api) => api.saveCases(dataset, { cases: [{ ...item, expected: expectedFrom(text, expected) }] })))
      setDraft('')
  })
  const remove = () => write((api) => api.deleteCase(dataset, id))

  return (
    <li class="card padded stack">
      <div class="side-by-side">
        <section class="stack">
          <h2 class="minor">Input</h2>
          <Value value={input} />
        </section>
        <section class="stack">
          <h2 class="minor">Expected</h2>
          {draft ? (
            <form class="stack" onSubmit={save}>
              <textarea
                class="field"
                rows={3}
                dir="auto"
                aria-label="Expected answer"
                ref={focusOnce}
                value={text}
                onInput={(event) => edit(event.currentTarget.value)}
              />
              <div class="row">
                <button type="submit" class="button small primary" disabled={writing}>
                  Save
                </button>
                <button type="button" class="button small" onClick={() => setDraft('')}>
                  Cancel
                </button>
              </div>
            </form>
          ) : (
            <Value value={expected} />
          )}
        </section>
      </div>
      <Problem error={error} />
      <div class="row hint">
        {traceId ? (
          <a class="link" href={href(paths.run(traceId))}>
            Open its run
          </a>
        ) : (
          <code class="clip muted">{id}</code>
        )}
        <span class="push" />
        {!draft && (
          <button type="button" class="button small quiet" onClick={() => edit(textFrom(expected))}>
            <Pencil /> Edit the answer
          </button>
        )}
        <Menu label="Remove" class="button small quiet" face="Remove" choices={[{ name: 'Remove this case', choose: remove }]} />
      </div>
    </li>
  )
}

const focusOnce = (field: HTMLElement | null) => queueMicrotask(() => field?.focus())
