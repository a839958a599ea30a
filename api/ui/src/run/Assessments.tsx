import { type Feedback, type Mcpd, NotFoundError, type Score } from '@mcpd/sdk'
import { Check, Gauge, type LucideIcon, MessageSquare, Pencil, ThumbsDown, ThumbsUp, X } from 'lucide-preact'
import type { ComponentChildren } from 'preact'
import { Problem } from '../components/Problem'
import { Text } from '../components/Text'
import { Time } from '../components/Time'
import { hrefWith } from '../lib/address'
import { textAsSent } from '../lib/exact'
import { decimal, score as formatScore, words } from '../lib/format'
import { focusField, ReviewForm } from './ReviewForm'
import { type NoteKind, noteKinds, useReview } from './review'

interface Props {
  traceId: string
  scores: Score[]
  feedback: Feedback[]
}

const share = ({ value, min, max }: Score) => (value - (min ?? 0)) / ((max ?? 1) - (min ?? 0))

/** What scorers and people made of a run. Passes are only named, so that the rest stands out. What reviewers left can be put right. */
export function Assessments({ traceId, scores, feedback }: Props) {
  const isPass = (score: Score) => score.label === 'pass' && score.source !== 'manual'
  const { change, write, error } = useReview(traceId)
  // What a colleague has just removed is as good as removed.
  const remove = (deletion: (api: Mcpd) => Promise<unknown>) => () =>
    write((api) => deletion(api).catch((refusal) => refusal instanceof NotFoundError || Promise.reject(refusal)))
  const edit =
    ({ feedbackId: noteId, kind, value, spanId }: Feedback) =>
    () => {
      change({ noteId, spanId, kind: kind as NoteKind, note: String(value) })
      focusField('note')
    }
  const isNote = ({ kind, value, comment }: Feedback) => kind in noteKinds && typeof value === 'string' && !comment
  return (
    <section class="stack" aria-label="Scores and feedback">
      <h2 class="minor">Scores and feedback</h2>
      {scores.some(isPass) && (
        <p class="row wrap scores">
          {scores.filter(isPass).map((score) => (
            <span key={score.scoreId} class="badge hue-good" title={score.reason}>
              <Check aria-label="passed" role="img" />
              <bdi class="clip">{score.scorerId}</bdi>
            </span>
          ))}
        </p>
      )}
      {scores.map(
        (score) =>
          isPass(score) || (
            <ScoreLine key={score.scoreId} score={score}>
              {score.source === 'manual' && (
                <Action
                  label={`Remove the score ${score.scorerId}`}
                  icon={X}
                  onClick={remove((api) => api.deleteScore(score.scoreId, { traceId }))}
                />
              )}
            </ScoreLine>
          ),
      )}
      {feedback.map((item) => (
        <FeedbackLine key={item.feedbackId} feedback={item}>
          {item.authorKind === 'reviewer' && isNote(item) && (
            <Action label={`Change this ${item.kind}`} icon={Pencil} onClick={edit(item)} />
          )}
          {item.authorKind === 'reviewer' && (
            <Action
              label={`Remove this ${item.kind === 'thumbs' ? 'thumb' : item.kind}`}
              icon={X}
              onClick={remove((api) => api.deleteFeedback(item.feedbackId, { traceId }))}
            />
          )}
        </FeedbackLine>
      ))}
      <Problem error={error} />
      <ReviewForm traceId={traceId} feedback={feedback} />
    </section>
  )
}

function Action({ label, icon: Icon, onClick }: { label: string; icon: LucideIcon; onClick(): void }) {
  return (
    <button type="button" class="button quiet icon small" aria-label={label} title={label} onClick={onClick}>
      <Icon />
    </button>
  )
}

function OnStep({ spanId }: { spanId?: string }) {
  return spanId ? (
    <a class="link" href={hrefWith({ span: spanId })} data-replace>
      see the step
    </a>
  ) : null
}

function ScoreLine({ score, children }: { score: Score; children: ComponentChildren }) {
  return (
    <div class={share(score) < 0.5 ? 'row assessment hue-warning' : 'row assessment'}>
      <Gauge />
      <p>
        <b>
          <bdi>{score.scorerId}</bdi> {formatScore(score.value)}
          {score.max !== null && score.max !== 1 && ` of ${decimal(score.max)}`}
        </b>{' '}
        {score.label && <span class="badge">{score.label}</span>}{' '}
        <bdi class="muted">
          <Text>{score.reason ?? ''}</Text>
        </bdi>{' '}
        <OnStep spanId={score.spanId} />
      </p>
      {children}
    </div>
  )
}

function FeedbackLine({ feedback, children }: { feedback: Feedback; children: ComponentChildren }) {
  const { kind, value, comment, authorKind, timestamp, spanId } = feedback
  const thumb = kind === 'thumbs' && (value === 'up' || value === 'down') ? value : undefined
  const [Icon, hue] = thumb === 'up' ? [ThumbsUp, 'hue-good'] : thumb ? [ThumbsDown, 'hue-danger'] : [MessageSquare, '']
  const said = typeof value === 'string' ? value : textAsSent(value)
  return (
    <div class={`row assessment ${hue}`}>
      <Icon />
      <p>
        <b>{thumb ? `Thumbs ${thumb}` : kind[0]?.toUpperCase() + kind.slice(1)}</b>{' '}
        <bdi>
          <Text>{[...new Set([!thumb && value != null && said, comment])].filter(Boolean).join(' · ')}</Text>
        </bdi>{' '}
        {authorKind && <span class="muted">({words(authorKind)})</span>} <OnStep spanId={spanId} />
      </p>
      <span class="push muted wide-only">
        <Time at={timestamp} />
      </span>
      {children}
    </div>
  )
}
