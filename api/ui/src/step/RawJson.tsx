import type { Span } from '@mcpd/sdk'
import { Copy } from 'lucide-preact'
import { useContext, useLayoutEffect } from 'preact/hooks'
import { Json } from '../components/Json'
import { Progress } from '../components/Progress'
import { Highlight } from '../components/Text'
import { copy } from '../components/Toast'
import { firstMember, indented } from '../lib/json'
import { noMarks } from '../lib/marks'
import { useRead } from '../server/queries'
import { revealMatch } from './reveal'

/** The step as the API sends it. It is never parsed, so no number is rounded and no key moves. */
export function RawJson({ span: { traceId, spanId, receivedAt } }: { span: Span }) {
  const read = useRead(['raw step', traceId, spanId, receivedAt], async (api, call) => {
    const reply = await api.request('getSpan', { ids: [traceId, spanId], ...call })
    return firstMember(await reply.text())
  })
  const { data, loading } = read
  // The marks come with another read, which may be the later.
  useLayoutEffect(revealMatch, [data, useContext(Highlight) !== noMarks])
  if (!data || read.error) return <Progress of={read} />
  return (
    <div class="raw" aria-busy={loading}>
      <button type="button" class="button small" onClick={() => copy(indented(data))}>
        <Copy /> Copy
      </button>
      <Json exact key={data} text={data} />
    </div>
  )
}
