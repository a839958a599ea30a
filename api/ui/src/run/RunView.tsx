import { type GetTraceParams, NotFoundError, type TraceDetail } from '@mcpd/sdk'
import { useLayoutEffect, useMemo } from 'preact/hooks'
import { Blank } from '../components/Blank'
import { Progress } from '../components/Progress'
import { Share } from '../components/Share'
import { copy } from '../components/Toast'
import { AddToDataset } from '../evaluation/AddToDataset'
import { go, href, hrefWith, paths, useAddress } from '../lib/address'
import { useKeys } from '../lib/keys'
import { useTitle } from '../lib/title'
import { forgetList, noteVisit, trail } from '../search/trail'
import { wordsOf } from '../search/words'
import { api, curl } from '../server/client'
import { useRead } from '../server/queries'
import { transcript } from '../step/messages'
import { Step } from '../step/Step'
import { Assessments } from './Assessments'
import { useGrowth } from './growth'
import { Jumps } from './Jumps'
import { RunHeader } from './RunHeader'
import { Session } from './Session'
import { arrange, failures, type Node } from './tree'
import { Waterfall } from './Waterfall'

const attached: GetTraceParams['include'] = ['logs', 'scores', 'feedback']

/** While the next run loads, this one stays, so that keys pressed meanwhile move on from the address. */
export function RunView({ id }: { id: string }) {
  const traceId = id.toLowerCase()
  const words = wordsOf(useAddress().params)
  const read = useRead(['run', traceId, words], (api, call) =>
    api.getTraceOutline(traceId, { ...words, include: attached }, call),
  )
  const { data, error, loading } = read
  const isMissing = error instanceof NotFoundError
  useTitle(isMissing ? undefined : data?.trace.name)
  useGrowth(loading || isMissing ? undefined : data?.trace, read.reload)
  useLayoutEffect(() => noteVisit(traceId), [traceId])
  useKeys({
    '/': () => {
      forgetList()
      go(href(paths.runs, words))
    },
  })

  if (isMissing) {
    return (
      <Blank title={data ? 'This run has been deleted' : 'There is no such run'}>
        {!data && <p class="sentence">{error.message}. It may be in another project, or have expired or been deleted.</p>}
        <a class="button" href={trail()?.href ?? href(paths.runs)}>
          Back to the list
        </a>
      </Blank>
    )
  }
  if (data && !error) return <Run detail={data} wanted={traceId} loading={loading} />
  return (
    <div class="page">
      <Progress of={read} />
    </div>
  )
}

/** wanted is the run that the address names, which is another while loading. */
function Run({ detail, wanted, loading }: { detail: TraceDetail; wanted: string; loading: boolean }) {
  const { trace, spans, matchingSpans, logs = [], scores = [], feedback = [], highlights, metadata, warnings } = detail
  const { span, review } = useAddress().params
  const nodes = useMemo(() => arrange(spans, trace.startTime), [spans])
  const matching = useMemo(() => new Set(matchingSpans), [matchingSpans])
  // The step that first said the words is match 1, and the others follow round from it.
  const matches = useMemo(() => {
    const all = nodes.filter((node) => matching.has(node.span.spanId))
    const first = all.findIndex((node) => node.span.spanId === trace.match?.spanId)
    return matchingSpans && [...all.slice(first), ...all.slice(0, first)]
  }, [nodes, matching])

  const withId = (id?: string) => nodes.find((node) => node.span.spanId === id?.toLowerCase())
  // It is chosen once, so that a run in progress does not move under its reader.
  const opening = useMemo(() => {
    const said = trace.match?.closeness === 'weak' ? undefined : withId(trace.match?.spanId)
    const failed = review ? undefined : failures(nodes)[0]
    return (said ?? failed ?? withId(highlights.answer) ?? nodes[0])?.span.spanId
  }, [trace.traceId, trace.match?.spanId])
  const selected = withId(span) ?? withId(opening)
  // Moving between steps replaces the address, so that Back leaves the run.
  const select = (node: Node) => loading || go(hrefWith({ span: node.span.spanId }), { replace: true })
  const notes = [...(warnings ?? []), ...(span && !loading && !withId(span) ? [`this run has no step ${span}`] : [])]

  const asText = async () => transcript(await api().getSpan(trace.traceId, selected?.span.spanId ?? ''))
  const asCurl = () => curl(api().url('getTrace', { ids: [trace.traceId], params: { include: attached } }))
  const copies = [
    { name: 'Copy the step as text', choose: () => copy(asText()) },
    { name: 'Copy as curl', choose: () => copy(asCurl()) },
  ]
  return (
    <div class="run" aria-busy={loading}>
      <RunHeader run={trace} wanted={wanted} metadata={metadata} notes={notes}>
        <AddToDataset class="button" traceId={trace.traceId} />
        <Share settled={{ span: selected?.span.spanId }} others={copies} />
      </RunHeader>
      <section key={trace.traceId} class="run-steps" aria-label="Waterfall">
        <Jumps nodes={nodes} highlights={highlights} matches={matches} selected={selected} onSelect={select} />
        <Waterfall nodes={nodes} selected={selected} matching={matching} onSelect={select} />
      </section>
      {selected && (
        <Step
          outline={selected.span}
          metadata={metadata}
          logs={logs.filter((log) => !selected.parent || log.spanId === selected.span.spanId)}
        />
      )}
      <div class="run-context">
        <Assessments key={trace.traceId} traceId={trace.traceId} scores={scores} feedback={feedback} />
        <Session run={trace} wanted={wanted} />
      </div>
    </div>
  )
}
