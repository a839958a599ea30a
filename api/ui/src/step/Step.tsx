import type { LogRecord, Span } from '@mcpd/sdk'
import { useLayoutEffect, useMemo } from 'preact/hooks'
import { Json } from '../components/Json'
import { Progress } from '../components/Progress'
import { Highlight, LongText } from '../components/Text'
import { go, hrefWith, useAddress } from '../lib/address'
import { textAsSent } from '../lib/exact'
import { useKeys } from '../lib/keys'
import { finderOf } from '../lib/marks'
import { wordsOf } from '../search/words'
import { useRead } from '../server/queries'
import { Conversation } from './Conversation'
import { Details } from './Details'
import { RawJson } from './RawJson'
import { revealMatch } from './reveal'
import { SelectionSearch } from './SelectionSearch'
import { StepHeader } from './StepHeader'
import { StepLogs } from './StepLogs'

interface Props {
  /** The step as the waterfall has it, which shows at once. */
  outline: Span
  /** Its own, or the whole run's for a top step. */
  logs: LogRecord[]
  /** The run's metadata, as filters take it. */
  metadata?: Record<string, string[]>
}

export function Step({ outline, logs, metadata }: Props) {
  const { traceId, spanId, receivedAt } = outline
  const { params } = useAddress()
  const { tab } = params
  const words = wordsOf(params)
  const read = useRead(['step', traceId, spanId, receivedAt, words], (api, call) => api.getSpan(traceId, spanId, words, call))
  const { data, loading } = read
  const find = useMemo(() => finderOf(data?.marks), [data])
  useLayoutEffect(revealMatch, [data?.span.traceId, data?.span.spanId, data?.match?.snippet, tab])
  useKeys({ r: () => go(hrefWith({ tab: tab === 'raw' ? undefined : 'raw' }), { replace: true }) })

  function content() {
    if (tab === 'logs') return <StepLogs span={outline} logs={logs} />
    if (tab === 'raw') return <RawJson span={outline} />
    if (!data || read.error) return <Progress of={read} />
    return (
      <>
        <Failure span={data.span} />
        {tab === 'details' ? (
          <Details span={data.span} metadata={metadata} />
        ) : (
          <Conversation key={data.span.spanId} {...data.conversation} />
        )}
      </>
    )
  }
  return (
    <Highlight.Provider value={find}>
      <section class="step" aria-label="Selected step">
        <StepHeader span={outline} match={loading ? undefined : data?.match} logCount={logs.length} />
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
        <div class="stack step-body" tabIndex={0} aria-busy={loading}>
          {content()}
        </div>
        <SelectionSearch />
      </section>
    </Highlight.Provider>
  )
}

function Failure({ span: { error } }: { span: Span }) {
  if (!error) return null
  return (
    <div class="note hue-danger failure">
      <b>{error.kind ?? 'Error'}</b>
      <p dir="auto">
        <LongText text={error.message} />
      </p>
      {error.details !== undefined && <Json text={textAsSent(error.details)} />}
      {error.stack && (
        <details>
          <summary>Stack trace</summary>
          <pre>
            <LongText text={error.stack} />
          </pre>
        </details>
      )}
    </div>
  )
}
