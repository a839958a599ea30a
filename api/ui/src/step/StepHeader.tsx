import type { Match, Span } from '@mcpd/sdk'
import { Price, StatusBadge } from '../components/Badges'
import { Entity, KindIcon } from '../components/Kind'
import { Text } from '../components/Text'
import { href, hrefWith, paths, useAddress } from '../lib/address'
import { count, duration, words } from '../lib/format'
import { Differences } from '../search/Snippet'

export function StepHeader({ span, match, logCount }: { span: Span; match?: Match; logCount: number }) {
  const { tab = '' } = useAddress().params
  const { inputTokens, outputTokens, inputDetails, outputDetails } = span.usage ?? {}
  const tabs = {
    '': 'Conversation',
    details: 'Details',
    ...((logCount > 0 || tab === 'logs') && { logs: `Logs (${count(logCount)})` }),
    raw: 'Raw JSON',
  }
  const tokens = (n: number | undefined, way: string, some: number | undefined, kind: string) =>
    n !== undefined && (
      <span>
        <b>{count(n)}</b> {way}
        {!!some && ` (${count(some)} ${kind})`}
      </span>
    )
  return (
    <header class="stack step-head">
      <div class="row">
        <KindIcon kind={span.kind} status={span.status} />
        <h2 class="clip" dir="auto">
          <Text>{span.name}</Text>
          <Entity span={span} />
        </h2>
        <StatusBadge status={span.status} />
      </div>
      <div class="row wrap figures number">
        <a class="value" href={href(paths.steps, { kind: span.kind, name: span.name })} title="This step in all runs">
          {words(span.kind)}
        </a>
        {span.model && (
          <a class="value clip" href={href(paths.runs, { model: span.model })} title="All runs with this model">
            {span.model}
          </a>
        )}
        {span.durationNs !== undefined && <b>{duration(span.durationNs)}</b>}
        {tokens(inputTokens, 'tokens in', inputDetails?.cacheRead, 'cached')}
        {tokens(outputTokens, 'out', outputDetails?.reasoning, 'reasoning')}
        {(span.cost || span.isBilled) && (
          <b>
            <Price of={span} />
          </b>
        )}
        {span.usage && !span.isBilled && (
          <span title="The steps below it report the same usage, which is counted once">counted below</span>
        )}
      </div>
      {match && match.closeness !== 'weak' && <Differences match={match} />}
      <nav class="tabs" aria-label="Parts of the step">
        {Object.entries(tabs).map(([name, label]) => (
          <a key={name} href={hrefWith({ tab: name })} aria-current={name === tab ? 'page' : undefined} data-replace>
            {label}
          </a>
        ))}
      </nav>
    </header>
  )
}
