import type { Trace } from '@mcpd/sdk'
import type { ComponentChildren } from 'preact'
import { FeedbackBadge, IncompleteBadge, LowestScore, Price, StatusBadge, Tokens, tokensOf } from '../components/Badges'
import { KindIcon } from '../components/Kind'
import { Text } from '../components/Text'
import { Time } from '../components/Time'
import { AddToDataset } from '../evaluation/AddToDataset'
import { hrefWith } from '../lib/address'
import { count, duration } from '../lib/format'
import { SaveView } from '../saved/SaveView'
import { ViewStrip } from '../saved/ViewStrip'
import { runFilters } from '../search/filters'
import { ListView } from '../search/ListView'
import { Snippet } from '../search/Snippet'
import { SortHeader } from '../search/SortHeader'
import { runLink, type Source } from '../search/source'
import { useRunFilter } from '../search/words'
import { useCapabilities } from '../server/capabilities'
import { labelsOf } from './labels'
import { SendersNotice } from './SendersNotice'

const linkTo = (run: Trace) => runLink(run.traceId, { span: run.match?.spanId })

const source: Source<Trace> = {
  signal: 'traces',
  noun: 'run',
  operation: 'listTraces',
  detail: { include: ['match'], preview: true },
  rows: (reply) => reply.traces,
  read: async (api, run, call) => (await api.getTraceOutline(run.traceId, {}, call)).trace,
  id: (run) => run.traceId,
  match: (run) => run.match,
  time: (run) => run.startTime,
  sorts: {
    duration: (run) => run.durationNs,
    span_count: (run) => run.spanCount,
    tokens: ({ usage }) => usage && tokensOf(usage),
    cost: (run) => run.cost?.totalCost,
    score: (run) => Object.values(run.scoreSummary).sort((a, b) => a - b)[0],
  },
  removed: (deltas) => deltas.removed ?? [],
  link: linkTo,
}

const head = (
  <>
    <SortHeader class="col-time">Started</SortHeader>
    <th>Run</th>
    <SortHeader sort="duration" class="col-figure end wide-only">
      Duration
    </SortHeader>
    <SortHeader sort="span_count" class="col-count end roomy-only">
      Steps
    </SortHeader>
    <SortHeader sort="tokens" class="col-figure end roomy-only">
      Tokens
    </SortHeader>
    <SortHeader sort="cost" class="col-figure end wide-only">
      Cost
    </SortHeader>
    <SortHeader sort="score" first="asc" class="col-label roomy-only">
      Lowest score
    </SortHeader>
  </>
)

const shownInRows = /^(environment|user_id|tag|facet\..*)$/

function RunCells({ run, badge }: { run: Trace; badge: ComponentChildren }) {
  return (
    <>
      <td class="muted">
        <Time at={run.startTime} />
      </td>
      <td>
        <div class="row">
          <KindIcon kind={run.kind} status={run.status} />
          <a class="row-link clip" dir="auto" href={linkTo(run).href}>
            {run.name}
          </a>
          <StatusBadge status={run.status} href={hrefWith({ status: run.status })} />
          <IncompleteBadge run={run} />
          <FeedbackBadge run={run} />
          {badge}
          <span class="row labels">
            {labelsOf(run)
              .filter(({ filter }) => shownInRows.test(filter))
              .filter(({ value }, i, all) => all.findIndex((other) => other.value === value) === i)
              .map(({ filter, name, value }) => (
                <a
                  key={filter + value}
                  class="badge plain"
                  href={hrefWith({ [filter]: value })}
                  title={`Only this ${name}`}
                  tabIndex={-1}
                >
                  <bdi class="clip">{value}</bdi>
                </a>
              ))}
          </span>
        </div>
        {run.match ? <Snippet match={run.match} /> : <Preview run={run} />}
      </td>
      <td class="end number wide-only">{duration(run.durationNs)}</td>
      <td class="end number roomy-only">{count(run.spanCount)}</td>
      <td class="end roomy-only">
        <Tokens usage={run.usage} />
      </td>
      <td class="end wide-only">
        <Price of={run} />
      </td>
      <td class="col-label roomy-only">
        <LowestScore run={run} />
      </td>
    </>
  )
}

/** It keeps its line even when empty, so that a live row does not grow as its run goes on. */
function Preview({ run: { inputPreview, outputPreview } }: { run: Trace }) {
  return (
    <p class="row snippet preview">
      {inputPreview && (
        <bdi class="clip question">
          <Text>{inputPreview}</Text>
        </bdi>
      )}
      {outputPreview && (
        <>
          <span aria-hidden="true">→</span>
          <bdi class="clip filling">
            <Text>{outputPreview}</Text>
          </bdi>
        </>
      )}
    </p>
  )
}

export function RunsView() {
  const filter = useRunFilter()
  return (
    <ListView
      title="Runs"
      placeholder="Paste what the customer wrote, or a trace id"
      source={source}
      filters={runFilters(useCapabilities())}
      actions={
        <>
          <SaveView />
          {!filter.like && <AddToDataset class="button small quiet" filter={filter} />}
        </>
      }
      head={head}
      cells={(run, badge) => <RunCells run={run} badge={badge} />}
    >
      <ViewStrip />
      <SendersNotice />
    </ListView>
  )
}
