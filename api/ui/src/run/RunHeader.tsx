import type { Trace } from '@mcpd/sdk'
import { ArrowLeft, ChevronDown, ChevronUp } from 'lucide-preact'
import type { ComponentChildren } from 'preact'
import { IncompleteBadge, Price, StatusBadge } from '../components/Badges'
import { IconLink } from '../components/IconLink'
import { Warning } from '../components/Problem'
import { Text } from '../components/Text'
import { copy } from '../components/Toast'
import { go, href, type Params, paths, useAddress } from '../lib/address'
import { count, duration } from '../lib/format'
import { useKeys } from '../lib/keys'
import { formatTime, timestamp } from '../lib/time'
import { labelsOf } from '../runs/labels'
import { ReviewBar } from '../saved/Review'
import { trail } from '../search/trail'
import { wordsOf } from '../search/words'

const nearby = 15 * 60_000
const mostLabels = 60

interface Props {
  run: Trace
  /** The run that the address names, from which the keys move on. */
  wanted: string
  metadata?: Record<string, string[]>
  notes: string[]
  /** The header's actions. */
  children: ComponentChildren
}

export function RunHeader({ run, wanted, metadata, notes, children }: Props) {
  const { params } = useAddress()
  const { from, to, review } = params
  const links = [...new Map(trail()?.links.map((link) => [link.traceId, link.href]))]
  const at = links.findIndex(([traceId]) => traceId === wanted)
  const [previous, next] = [links[at - 1]?.[1], links[at + 1]?.[1]]
  const back = trail()?.href ?? href(paths.runs, { ...wordsOf(params), from, to, view: review })
  useKeys({ Escape: () => go(back), K: () => previous && go(previous), J: () => next && go(next) })

  const runs = (filters: Params) => href(paths.runs, filters)
  const start = Math.floor(Date.parse(run.startTime) / 60_000) * 60_000
  const { inputTokens, outputTokens } = run.usage ?? {}
  return (
    <header class="stack run-head">
      {review && <ReviewBar key={run.traceId} view={review} traceId={run.traceId} />}
      <div class="row">
        <a class="button quiet icon back" href={back} aria-label="Back to the list" title="Back to the list (Esc)">
          <ArrowLeft />
        </a>
        <h1 class="clip" dir="auto">
          <Text>{run.name}</Text>
        </h1>
        <StatusBadge status={run.status} href={runs({ status: run.status })} />
        <IncompleteBadge run={run} />
        <span class="push" />
        {at >= 0 && links.length > 1 && (
          <span class="row matches wide-only">
            <span class="muted number">Run {at + 1} of the list&ensp;</span>
            <IconLink label="Previous run" shortcut="K" href={previous} icon={ChevronUp} />
            <IconLink label="Next run" shortcut="J" href={next} icon={ChevronDown} />
          </span>
        )}
        {children}
      </div>
      <div class="row wrap figures number">
        <a
          class="value"
          title="Runs around this time"
          href={runs({ from: timestamp(start - nearby), to: timestamp(start + nearby) })}
        >
          {formatTime(run.startTime, 'full')}
        </a>
        {run.durationNs !== undefined && <b>{duration(run.durationNs)}</b>}
        <span>
          <b>{count(run.spanCount)}</b> {run.spanCount === 1 ? 'step' : 'steps'}
        </span>
        {run.usage && (
          <span>
            <b>{count(inputTokens ?? 0)}</b> tokens in, <b>{count(outputTokens ?? 0)}</b> out
          </span>
        )}
        {(run.cost || run.usage) && (
          <b>
            <Price of={run} />
          </b>
        )}
        <button type="button" title="Copy the trace id" onClick={() => copy(run.traceId)}>
          <code>{run.traceId}</code>
        </button>
      </div>
      <div class="row wrap run-labels">
        {labelsOf(run, metadata)
          .slice(0, mostLabels)
          .map(({ filter, name, value }) => (
            <a key={filter + value} class="badge" href={runs({ [filter]: value })} title={`All runs with this ${name}`}>
              <span>{name}</span>
              <bdi class="clip">{value}</bdi>
            </a>
          ))}
      </div>
      {notes.map((note) => (
        <Warning key={note} text={note} />
      ))}
    </header>
  )
}
