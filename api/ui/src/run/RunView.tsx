import { type GetTraceParams, NotFoundError, type TraceDetail } from '@mcpd/sdk'
import { useMemo } from 'preact/hooks'
import { Blank } from '../components/Blank'
import { Problem } from '../components/Problem'
import { Share } from '../components/Share'
import { Highlight } from '../components/Text'
import { copy } from '../components/Toast'
import { go, href, hrefWith, paths, useAddress } from '../lib/address'
import { finderFor } from '../lib/hits'
import { useKeys } from '../lib/keys'
import { useRequest } from '../lib/request'
import { api, curl } from '../lib/server'
import { useTitle } from '../lib/title'
import { forgetList } from '../search/trail'
import { transcript } from '../step/messages'
import { Step } from '../step/Step'
import { useGrowth } from './growth'
import { Jumps } from './Jumps'
import { RunHeader } from './RunHeader'
import { Session } from './Session'
import { arrange, failures, type Node } from './tree'
import { Verdicts } from './Verdicts'
import { Waterfall } from './Waterfall'

const attached: GetTraceParams['include'] = ['logs', 'scores', 'feedback']

export function RunView({ traceId }: { traceId: string }) {
  const { q } = useAddress().params
  const { data, error, reload } = useRequest(q, (signal) => api().getTraceOutline(traceId, { q, include: attached }, { signal }))
  useTitle(data?.trace.name)
  useGrowth(traceId, data?.trace.isComplete === false ? data.trace.receivedAt : undefined, reload)
  useKeys({
    '/': () => {
      forgetList()
      go(href(paths.runs, { q }))
    },
  })

  if (error instanceof NotFoundError) {
    return (
      <Blank title="There is no such run">
        <p class="sentence">{error.message}. It may be in another project, or have expired or been deleted.</p>
        <a class="button" href={href(paths.runs)}>
          Go to the runs
        </a>
      </Blank>
    )
  }
  if (data) return <Run detail={data} reload={reload} />
  return (
    <div class="page">
      <Problem error={error} retry={reload} />
    </div>
  )
}

function Run({ detail, reload }: { detail: TraceDetail; reload(): void }) {
  const { trace, spans, matchingSpans, logs = [], scores = [], feedback = [], warnings } = detail
  const { q, span } = useAddress().params
  const nodes = useMemo(() => arrange(spans, trace.startTime), [spans])
  const matching = useMemo(() => new Set(matchingSpans), [matchingSpans])
  // The step that first said the words is match 1, and the others follow round from it.
  const matches = useMemo(() => {
    const all = nodes.filter((node) => matching.has(node.span.spanId))
    const first = all.findIndex((node) => node.span.spanId === trace.match?.spanId)
    return matchingSpans && [...all.slice(first), ...all.slice(0, first)]
  }, [nodes, matching])

  const withId = (id?: string) => nodes.find((node) => node.span.spanId === id?.toLowerCase())
  const opening = useMemo(() => (withId(trace.match?.spanId) ?? failures(nodes)[0] ?? firstToRead(nodes))?.span.spanId, [q])
  const selected = withId(span) ?? withId(opening)
  // Moving between steps replaces the address, so that Back leaves the run.
  const select = (node: Node) => go(hrefWith({ span: node.span.spanId }), { replace: true })
  const notes = [...(warnings ?? []), ...(span && !withId(span) ? [`this run has no step ${span}`] : [])]

  const asText = async () => transcript((await api().getSpan(trace.traceId, selected?.span.spanId ?? '')).conversation)
  const asCurl = () => curl(api().url('getTrace', { ids: [trace.traceId], params: { include: attached } }))
  const copies = [
    { name: 'Copy the step as text', choose: () => copy(asText()) },
    { name: 'Copy as curl', choose: () => copy(asCurl()) },
  ]
  return (
    <Highlight.Provider value={finderFor(q)}>
      <div class="run">
        <RunHeader run={trace} notes={notes}>
          <Share settled={{ span: selected?.span.spanId }} others={copies} />
        </RunHeader>
        <section class="run-steps" aria-label="Waterfall">
          <Jumps nodes={nodes} matches={matches} selected={selected} onSelect={select} />
          <Waterfall nodes={nodes} selected={selected} matching={matching} onSelect={select} />
        </section>
        {selected && (
          <Step outline={selected.span} logs={logs.filter((log) => !selected.parent || log.spanId === selected.span.spanId)} />
        )}
        <div class="run-context">
          <Verdicts traceId={trace.traceId} scores={scores} feedback={feedback} onSaved={reload} />
          <Session run={trace} />
        </div>
      </div>
    </Highlight.Provider>
  )
}

/** The last call to a model holds the most of the conversation. Many libraries record nothing on the root. */
function firstToRead(nodes: Node[]): Node | undefined {
  const isCall = ({ span }: Node) => span.kind === 'model_generation' || span.kind === 'model_inference'
  return nodes.findLast(isCall) ?? nodes[0]
}
