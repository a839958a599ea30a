import type { AnalyticsSummary } from '@mcpd/sdk'
import { Figure } from '../components/Figure'
import { compact, cost, count, milliseconds, percent, plural } from '../lib/format'
import { allRuns, failed } from './links'

export const spent = ({ totalCost, isPartial }: { totalCost?: number; isPartial?: boolean }): string =>
  totalCost === undefined ? 'not priced' : cost({ totalCost, isPartial, currency: 'USD' })

export function Totals({ summary }: { summary: AnalyticsSummary }) {
  const { traceCount, spanCount, errorCount, errorRate, latency, inputTokens, outputTokens, totalCost, unpricedCount } = summary
  const time = (ms?: number) => (ms === undefined ? '–' : milliseconds(ms))
  const perRun = spent({ totalCost: (totalCost ?? 0) / traceCount })
  return (
    <div class="totals">
      <Figure name="Runs" value={count(traceCount)} detail={plural(spanCount, 'step')} href={allRuns(summary)} />
      <Figure
        name="Failed"
        value={percent(errorRate)}
        detail={plural(errorCount, 'run')}
        href={errorCount ? allRuns(summary, failed) : undefined}
      />
      <Figure
        name="Median duration"
        value={time(latency.p50)}
        detail={`p95 ${time(latency.p95)}`}
        href={allRuns(summary, { sort: 'duration' })}
      />
      <Figure
        name="Tokens"
        value={compact(inputTokens + outputTokens)}
        detail={`${compact(inputTokens)} in, ${compact(outputTokens)} out`}
        href={allRuns(summary, { sort: 'tokens' })}
      />
      <Figure
        name="Cost"
        value={spent(summary)}
        detail={unpricedCount ? `${plural(unpricedCount, 'call')} not priced` : `${perRun} a run`}
        href={allRuns(summary, { sort: 'cost' })}
      />
    </div>
  )
}
