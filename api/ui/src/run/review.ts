// The page has keys, not users, so a reviewer is a browser. A reviewer has one score and one thumb on a run: their ids
// follow from the two, and saving again replaces them. A note's id is chosen before the first try, so that a second
// try stores it once.
import type { Feedback, FeedbackKind, Mcpd } from '@mcpd/sdk'
import { useDraft } from '../lib/draft'
import { useWrite } from '../server/queries'

/** Letters only, so that no redaction rule takes it for a number. */
export const randomName = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(14)), (byte) => String.fromCharCode(97 + (byte % 26))).join('')

const storageName = 'mcpd.reviewer'

function reviewer(): string {
  const name = localStorage.getItem(storageName) ?? `reviewer-${randomName()}`
  localStorage.setItem(storageName, name)
  return name
}

export const ownId = (what: 'score' | 'thumb', traceId: string): string => `${reviewer()}-${what}-${traceId}`

export const noteKinds = { comment: 'Comment', tag: 'Tag', correction: 'Correction' } satisfies Partial<
  Record<FeedbackKind, string>
>

export type NoteKind = keyof typeof noteKinds

/** What is typed about a run and not saved yet. */
interface Draft {
  score: string
  note: string
  kind: NoteKind
  noteId?: string
  /** The step that a note which is being changed was left on. */
  spanId?: string
}

const blank: Draft = { score: '', note: '', kind: 'comment' }

/** The API takes feedback on a run that has yet to arrive, and so also on one that was deleted a moment ago. */
async function checkRun(api: Mcpd, traceId: string): Promise<void> {
  const { spans } = await api.listSpans({ traceId, limit: 1, payloads: false })
  if (spans.length === 0) throw new Error('This run has been deleted, so nothing was saved.')
}

export function useReview(traceId: string) {
  const { write, error, writing } = useWrite()
  const [kept, keep] = useDraft(`review ${traceId}`)
  const draft: Draft = kept ? JSON.parse(kept) : blank
  const change = (changes: Partial<Draft>) => keep(JSON.stringify({ ...draft, ...changes }))

  /** Saves the draft, with a thumb, or with the tag that takes the run out of every queue. */
  async function save({ thumb, isDone }: { thumb?: string; isDone?: boolean } = {}): Promise<boolean> {
    const { score, kind, spanId, noteId = randomName() } = draft
    const note = draft.note.trim()
    if (!thumb && !isDone && !score && !note) return false
    change({ noteId })
    const saved = await write(async (api) => {
      const value = Number(score)
      if (!(value >= 0 && value <= 1)) throw new Error('A score is a number from 0 to 1.')
      await checkRun(api, traceId)
      const leave = (feedback: Pick<Feedback, 'feedbackId' | 'kind' | 'value' | 'spanId'>) =>
        api.createFeedback({ ...feedback, traceId, authorKind: 'reviewer', authorId: reviewer() })
      if (score) await api.createScore({ traceId, scoreId: ownId('score', traceId), scorerId: 'review', source: 'manual', value })
      if (thumb) await leave({ feedbackId: ownId('thumb', traceId), kind: 'thumbs', value: thumb })
      if (note) await leave({ feedbackId: noteId, kind, value: note, spanId })
      if (isDone) await leave({ feedbackId: `reviewed-${traceId}`, kind: 'tag', value: 'reviewed' })
    })
    if (saved) keep('')
    return saved
  }
  return { draft, change, save, write, error, writing }
}
