import type { ListedSpan, StepID } from '@mcpd/sdk'
import type { ComponentChildren } from 'preact'
import { Price, StatusBadge, Tokens } from '../components/Badges'
import { Entity, KindIcon } from '../components/Kind'
import { Text } from '../components/Text'
import { Time } from '../components/Time'
import { hrefWith } from '../lib/address'
import { duration, words } from '../lib/format'
import { stepFilters } from '../search/filters'
import { ListView } from '../search/ListView'
import { Snippet } from '../search/Snippet'
import { SortHeader } from '../search/SortHeader'
import { runLink, type Source } from '../search/source'

const idOf = ({ traceId, spanId }: StepID) => traceId + spanId

const linkTo = (span: ListedSpan) => runLink(span.traceId, { span: span.spanId })

const source: Source<ListedSpan> = {
  signal: 'spans',
  noun: 'step',
  operation: 'listSpans',
  detail: { include: ['match'], payloads: false },
  rows: (reply) => reply.spans,
  read: async (api, span, call) => (await api.getSpan(span.traceId, span.spanId, {}, call)).span,
  id: idOf,
  match: (span) => span.match,
  time: (span) => span.startTime,
  sorts: { duration: (span) => span.durationNs, cost: (span) => span.cost?.totalCost },
  removed: (deltas) => deltas.removedSpans?.map(idOf) ?? [],
  link: linkTo,
}

const head = (
  <>
    <SortHeader class="col-time">Started</SortHeader>
    <th>Step</th>
    <th class="col-label roomy-only">Model</th>
    <SortHeader sort="duration" class="col-figure end">
      Duration
    </SortHeader>
    <th class="col-figure end roomy-only">Tokens</th>
    <SortHeader sort="cost" class="col-figure end wide-only">
      Cost
    </SortHeader>
  </>
)

function StepCells({ span, badge }: { span: ListedSpan; badge: ComponentChildren }) {
  return (
    <>
      <td class="muted">
        <Time at={span.startTime} />
      </td>
      <td>
        <div class="row">
          <KindIcon kind={span.kind} status={span.status} />
          <a class="row-link clip" dir="auto" href={linkTo(span).href}>
            {span.name}
            <Entity span={span} />
          </a>
          <a class="badge plain wide-only" href={hrefWith({ kind: span.kind })} title="Only this kind" tabIndex={-1}>
            {words(span.kind)}
          </a>
          <StatusBadge status={span.status} href={hrefWith({ status: span.status })} />
          {badge}
          <bdi class="clip muted filling wide-only">
            <Text>{span.error?.message.slice(0, 300) ?? ''}</Text>
          </bdi>
        </div>
        {span.match && <Snippet match={span.match} inStep={false} />}
      </td>
      <td class="col-label clip roomy-only">
        {span.model && (
          <a class="value" href={hrefWith({ model: span.model })} title={`Only ${span.model}`} tabIndex={-1}>
            {span.model}
          </a>
        )}
      </td>
      <td class="end number">{duration(span.durationNs)}</td>
      <td class="end roomy-only">
        <Tokens usage={span.usage} />
      </td>
      <td class="end wide-only">{(span.cost || span.isBilled) && <Price of={span} />}</td>
    </>
  )
}

export function StepsView() {
  return (
    <ListView
      title="Steps"
      placeholder="Search the steps of all runs"
      source={source}
      filters={stepFilters}
      head={head}
      cells={(span, badge) => <StepCells span={span} badge={badge} />}
    />
  )
}
