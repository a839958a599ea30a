import { ThumbsDown, ThumbsUp } from 'lucide-preact'
import { useState } from 'preact/hooks'
import { submitting } from '../components/form'
import { fieldOf, Problem } from '../components/Problem'
import { toast } from '../components/Toast'
import { api } from '../lib/server'

export function VerdictForm({ traceId, onSaved }: { traceId: string; onSaved(): void }) {
  const [error, setError] = useState<unknown>()
  const [saving, setSaving] = useState(false)

  /** A comment goes with the thumb or the score, where there is one. */
  async function save(form: HTMLFormElement | null, thumb?: 'up' | 'down'): Promise<void> {
    if (!form?.reportValidity() || saving) return
    const fields = new FormData(form)
    const [comment, score] = [String(fields.get('comment')).trim() || undefined, fields.get('score')]
    if (!thumb && !score && !comment) return
    setSaving(true)
    try {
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
      setError(undefined)
      toast('Saved')
      onSaved()
    } catch (refusal) {
      setError(refusal)
    }
    setSaving(false)
  }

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
          placeholder="0 to 1"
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
      </form>
      <Problem error={error} />
    </>
  )
}
