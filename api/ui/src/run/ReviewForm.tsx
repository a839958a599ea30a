import type { Feedback, Mcpd } from '@mcpd/sdk'
import { Gauge, ThumbsDown, ThumbsUp } from 'lucide-preact'
import { submitting } from '../components/form'
import { fieldOf, Problem } from '../components/Problem'
import { toast } from '../components/Toast'
import { useDraft } from '../lib/draft'
import { plural } from '../lib/format'
import { useCapabilities } from '../server/capabilities'
import { useWrite } from '../server/queries'
import { ownId, randomName, reviewer } from './reviewer'

/** What is typed about a run and not saved yet. The note's id is chosen before the first try, so that a second stores it once. */
export function useReviewDraft(traceId: string) {
  const [note, setNote] = useDraft(`note ${traceId}`)
  const [noteId, setNoteId] = useDraft(`note id ${traceId}`)
  const [score, setScore] = useDraft(`score ${traceId}`)
  return { note, setNote, noteId, setNoteId, score, setScore }
}

const thumbs = { up: ThumbsUp, down: ThumbsDown }

export function ReviewForm({ traceId, feedback }: { traceId: string; feedback: Feedback[] }) {
  const { scoring } = useCapabilities()
  const { write, error, writing } = useWrite()
  const draft = useReviewDraft(traceId)
  const about = { traceId, authorKind: 'reviewer', authorId: reviewer() }
  const ownThumb = feedback.find((item) => item.feedbackId === ownId('thumb', traceId))

  /** The API takes feedback on a run that has yet to arrive, and so also on one that was deleted a moment ago. */
  async function checkRun(api: Mcpd): Promise<void> {
    const { spans } = await api.listSpans({ traceId, limit: 1, payloads: false })
    if (spans.length === 0) throw new Error('This run has been deleted, so nothing was saved.')
  }

  async function save(form: HTMLFormElement | null, thumb?: string): Promise<void> {
    const note = draft.note.trim()
    if (!form?.reportValidity() || (!thumb && !draft.score && !note)) return
    const noteId = draft.noteId || randomName()
    draft.setNoteId(noteId)
    const saved = await write(async (api) => {
      await checkRun(api)
      const score = { scoreId: ownId('score', traceId), scorerId: 'review', value: Number(draft.score) }
      if (draft.score) await api.createScore({ ...score, traceId, source: 'manual' })
      if (thumb) await api.createFeedback({ ...about, feedbackId: ownId('thumb', traceId), kind: 'thumbs', value: thumb })
      if (note) await api.createFeedback({ ...about, feedbackId: noteId, kind: 'comment', value: note })
    })
    if (!saved) return
    for (const clear of [draft.setNote, draft.setNoteId, draft.setScore]) clear('')
    toast('Saved')
  }

  const runScorers = () =>
    write(async (api) => toast(`Wrote ${plural((await api.scoreTraces({ traceIds: [traceId] })).scoresWritten, 'score')}`))

  return (
    <>
      <form class="row feedback-form" onSubmit={submitting((_, form) => save(form))}>
        <input
          class="field"
          name="comment"
          dir="auto"
          autocomplete="off"
          aria-label="Comment"
          placeholder="Leave a comment"
          readOnly={writing}
          value={draft.note}
          onInput={({ currentTarget: { value } }) => {
            draft.setNote(value)
            if (!value) draft.setNoteId('')
          }}
        />
        <input
          class="field"
          name="score"
          inputMode="decimal"
          autocomplete="off"
          pattern="0(\.\d*)?|\.\d+|1(\.0*)?"
          aria-label="Score, from 0 to 1"
          placeholder="Score"
          title="A score from 0 to 1"
          aria-invalid={fieldOf(error) === 'value'}
          readOnly={writing}
          value={draft.score}
          onInput={(event) => draft.setScore(event.currentTarget.value.replace(',', '.'))}
        />
        <button type="submit" class="button">
          Save
        </button>
        {Object.entries(thumbs).map(([thumb, Icon]) => (
          <button
            key={thumb}
            type="button"
            class="button icon"
            aria-label={`Thumbs ${thumb}`}
            title={`Thumbs ${thumb}`}
            aria-pressed={ownThumb?.value === thumb}
            onClick={(event) => save(event.currentTarget.form, thumb)}
          >
            <Icon />
          </button>
        ))}
        {scoring && (
          <button type="button" class="button icon" aria-label="Run the scorers" title="Run the scorers" onClick={runScorers}>
            <Gauge />
          </button>
        )}
      </form>
      <Problem error={error} />
    </>
  )
}
