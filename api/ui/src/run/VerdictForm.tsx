import { Gauge, ThumbsDown, ThumbsUp } from 'lucide-preact'
import { useState } from 'preact/hooks'
import { submitting } from '../components/form'
import { fieldOf, Problem } from '../components/Problem'
import { toast } from '../components/Toast'
import { plural } from '../lib/format'
import { api, useCapabilities } from '../lib/server'

export function VerdictForm({ traceId, onSaved }: { traceId: string; onSaved(): void }) {
  const [error, setError] = useState<unknown>()
  const { scoring } = useCapabilities()
  const [saving, setSaving] = useState(false)

  async function attempt(write: () => Promise<string>): Promise<void> {
    if (saving) return
    setSaving(true)
    try {
      toast(await write())
      setError(undefined)
      onSaved()
    } catch (refusal) {
      setError(refusal)
    }
    setSaving(false)
  }

  /** A comment goes with the thumb or the score, where there is one. */
  async function save(form: HTMLFormElement | null, thumb?: 'up' | 'down'): Promise<void> {
    if (!form?.reportValidity()) return
    const fields = new FormData(form)
    const [comment, score] = [String(fields.get('comment')).trim() || undefined, fields.get('score')]
    if (!thumb && !score && !comment) return
    await attempt(async () => {
      if (score)
        await api().createScore({
          traceId,
          scorerId: 'review',
          source: 'manual',
          value: Number(score),
          reason: thumb ? undefined : comment,
        })
      if (thumb) await api().createFeedback({ traceId, kind: 'thumbs', value: thumb, comment, authorKind: 'reviewer' })
      if (!thumb && !score) await api().createFeedback({ traceId, kind: 'comment', value: comment, authorKind: 'reviewer' })
      form.reset()
      return 'Saved'
    })
  }

  const runScorers = () =>
    attempt(async () => `Wrote ${plural((await api().scoreTraces({ traceIds: [traceId] })).scoresWritten, 'score')}`)

  return (
    <>
      <form class="row feedback-form" onSubmit={submitting((_, form) => save(form))}>
        <input class="field" name="comment" dir="auto" autocomplete="off" aria-label="Comment" placeholder="Leave a comment" />
        <input
          class="field"
          name="score"
          type="number"
          step="any"
          min="0"
          max="1"
          aria-label="Score, from 0 to 1"
          placeholder="Score"
          title="A score from 0 to 1"
          aria-invalid={fieldOf(error) === 'value'}
        />
        <button type="submit" class="button">
          Save
        </button>
        <button
          type="button"
          class="button icon"
          aria-label="Thumbs up"
          title="Thumbs up"
          onClick={(event) => save(event.currentTarget.form, 'up')}
        >
          <ThumbsUp />
        </button>
        <button
          type="button"
          class="button icon"
          aria-label="Thumbs down"
          title="Thumbs down"
          onClick={(event) => save(event.currentTarget.form, 'down')}
        >
          <ThumbsDown />
        </button>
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
