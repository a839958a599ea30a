import type { Feedback, Score } from '@mcpd/sdk'
import { Check, Gauge, MessageSquare, ThumbsDown, ThumbsUp } from 'lucide-preact'
import { Text } from '../components/Text'
import { Time } from '../components/Time'
import { hrefWith } from '../lib/address'
import { textAsSent } from '../lib/exact'
import { decimal, score as formatScore, words } from '../lib/format'
import { ReviewForm } from './ReviewForm'

interface Props {
  traceId: string
  scores: Score[]
  feedback: Feedback[]
}

const share = ({ value, min, max }: Score) => (value - (min ?? 0)) / ((max ?? 1) - (min ?? 0))

/** What scorers and people made of a run. Passes are only named, so that the rest stands out. */
export function Assessments({ traceId, scores, feedback }: Props) {
  const isPass = (score: Score) => score.label === 'pass'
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
      {scores.map((score) => isPass(score) || <ScoreLine key={score.scoreId} score={score} />)}
      {feedback.map((item) => (
        <FeedbackLine key={item.feedbackId} feedback={item} />
      ))}
      <ReviewForm traceId={traceId} feedback={feedback} />
    </section>
  )
}

function OnStep({ spanId }: { spanId?: string }) {
  return spanId ? (
    <a class="link" href={hrefWith({ span: spanId })} data-replace>
      see the step
    </a>
  ) : null
}

function ScoreLine({ score }: { score: Score }) {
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
    </div>
  )
}

function FeedbackLine({ feedback: { kind, value, comment, authorKind, timestamp, spanId } }: { feedback: Feedback }) {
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
    </div>
  )
}
