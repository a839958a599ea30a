import type { Trace, Usage } from '@mcpd/sdk'
import { CircleAlert, MessageSquare } from 'lucide-preact'
import { compact, cost, count, plural, score } from '../lib/format'

/** Says how a run or a step ended, unless it ended well. */
export function StatusBadge({ status, href }: { status: Trace['status']; href?: string }) {
  if (status !== 'error' && status !== 'cancelled') return null
  const Tag = href ? 'a' : 'span'
  return (
    <Tag class={status === 'error' ? 'badge hue-danger' : 'badge hue-warning'} href={href}>
      <CircleAlert />
      {status}
    </Tag>
  )
}

export function IncompleteBadge({ run }: { run: Trace }) {
  return run.isComplete ? null : (
    <span class="badge hue-accent" title="Its root has not ended, or a step is still open">
      incomplete
    </span>
  )
}

export function ScoreBadge({ value }: { value: number }) {
  return <span class={value < 0.5 ? 'badge score hue-warning' : 'badge score'}>{score(value)}</span>
}

/** A run's lowest score, which is what sorting by score goes by. */
export function LowestScore({ run }: { run: Trace }) {
  const scores = Object.entries(run.scoreSummary).sort(([, a], [, b]) => a - b)
  const [scorer, lowest] = scores[0] ?? []
  if (lowest === undefined) return null
  const allEqual = scores.length > 1 && scores.at(-1)?.[1] === lowest
  return (
    <span class="row" title={scores.map(([name, value]) => `${name} ${score(value)}`).join('\n')}>
      <ScoreBadge value={lowest} />
      <bdi class="clip muted hint">{allEqual ? `all ${scores.length} scorers` : scorer}</bdi>
    </span>
  )
}

export function FeedbackBadge({ run }: { run: Trace }) {
  const feedback = Object.values(run.feedbackSummary).reduce((sum, n) => sum + n, 0)
  return feedback === 0 ? null : (
    <span class="badge hue-accent" role="img" aria-label={plural(feedback, 'feedback item')} title="Has feedback">
      <MessageSquare />
      {feedback}
    </span>
  )
}

/** A cost. Tokens without one are "not priced", never free. */
export function Price({ of }: { of: Pick<Trace, 'cost' | 'usage'> }) {
  if (!of.cost) return of.usage ? <span class="muted number">not priced</span> : null
  return (
    <span class="number" title={of.cost.isPartial ? 'Some calls have no price' : undefined}>
      {cost(of.cost)}
    </span>
  )
}

export const tokensOf = ({ inputTokens = 0, outputTokens = 0, totalTokens = 0 }: Usage): number =>
  inputTokens + outputTokens || totalTokens

export function Tokens({ usage }: Pick<Trace, 'usage'>) {
  if (!usage) return null
  const { inputTokens = 0, outputTokens = 0 } = usage
  return (
    <span class="number" title={`${count(inputTokens)} in, ${count(outputTokens)} out`}>
      {compact(tokensOf(usage))}
    </span>
  )
}
