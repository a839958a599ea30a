import type { Feedback } from '@mcpd/sdk'
import { Gauge, ThumbsDown, ThumbsUp } from 'lucide-preact'
import { submitOnEnter, submitting } from '../components/form'
import { Problem } from '../components/Problem'
import { toast } from '../components/Toast'
import { address } from '../lib/address'
import { plural } from '../lib/format'
import { useKeys } from '../lib/keys'
import { useCapabilities } from '../server/capabilities'
import { type NoteKind, noteKinds, ownId, useReview } from './review'

const thumbs = [
  { thumb: 'up', Icon: ThumbsUp, shortcut: '+' },
  { thumb: 'down', Icon: ThumbsDown, shortcut: '-' },
]

const placeholders = { comment: 'Leave a comment', tag: 'Add a tag', correction: 'What it should have said' }

export const focusField = (name: 'note' | 'score'): void =>
  document.querySelector<HTMLElement>(`.review-form [name=${name}]`)?.focus()

export function ReviewForm({ traceId, feedback }: { traceId: string; feedback: Feedback[] }) {
  const { scoring } = useCapabilities()
  const { draft, change, save, write, error, writing } = useReview(traceId)
  const ownThumb = feedback.find((item) => item.feedbackId === ownId('thumb', traceId))

  const submit = async (thumb?: string) => (await save({ thumb })) && toast('Saved')
  const onSubmit = submitting((_, form) => {
    // In a review the next key is meant for the run, not for the field.
    if (address.value.params.review) form.querySelector<HTMLElement>(':focus')?.blur()
    submit()
  })
  const startNote = (kind: NoteKind) => () => {
    change({ kind })
    focusField('note')
  }
  const runScorers = () =>
    write(async (api) => toast(`Wrote ${plural((await api.scoreTraces({ traceIds: [traceId] })).scoresWritten, 'score')}`))
  useKeys({
    '+': () => submit('up'),
    '-': () => submit('down'),
    v: () => focusField('score'),
    m: startNote('comment'),
    t: startNote('tag'),
    o: startNote('correction'),
  })

  return (
    <>
      <form class="stack review-form" onSubmit={onSubmit}>
        <div class="row">
          <select
            class="field"
            aria-label="Kind of note"
            value={draft.kind}
            onInput={(event) => change({ kind: event.currentTarget.value as NoteKind })}
          >
            {Object.entries(noteKinds).map(([kind, name]) => (
              <option key={kind} value={kind}>
                {name}
              </option>
            ))}
          </select>
          <textarea
            class="field filling"
            name="note"
            dir="auto"
            rows={Math.min(6, draft.note.split('\n').length)}
            aria-label={noteKinds[draft.kind]}
            placeholder={placeholders[draft.kind]}
            readOnly={writing}
            value={draft.note}
            onInput={({ currentTarget: { value: note } }) =>
              change(note ? { note } : { note, noteId: undefined, spanId: undefined })
            }
            onKeyDown={submitOnEnter}
          />
        </div>
        <div class="row">
          <input
            class="field"
            name="score"
            inputMode="decimal"
            autocomplete="off"
            aria-label="Score, from 0 to 1"
            placeholder="Score, 0 to 1"
            readOnly={writing}
            value={draft.score}
            onInput={(event) => change({ score: event.currentTarget.value.replace(',', '.').trim() })}
          />
          <button type="submit" class="button">
            Save
          </button>
          <span class="push" />
          {thumbs.map(({ thumb, Icon, shortcut }) => (
            <button
              key={thumb}
              type="button"
              class="button icon"
              aria-label={`Thumbs ${thumb}`}
              title={`Thumbs ${thumb} (${shortcut})`}
              aria-pressed={ownThumb?.value === thumb}
              onClick={() => submit(thumb)}
            >
              <Icon />
            </button>
          ))}
          {scoring && (
            <button type="button" class="button icon" aria-label="Run the scorers" title="Run the scorers" onClick={runScorers}>
              <Gauge />
            </button>
          )}
        </div>
      </form>
      <Problem error={error} />
    </>
  )
}
