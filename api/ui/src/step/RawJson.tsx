import type { Span } from '@mcpd/sdk'
import { Copy } from 'lucide-preact'
import { useLayoutEffect } from 'preact/hooks'
import { Json } from '../components/Json'
import { Problem } from '../components/Problem'
import { copy } from '../components/Toast'
import { firstMember, indented } from '../lib/json'
import { useRequest } from '../lib/request'
import { api } from '../lib/server'
import { revealMatch } from './reveal'

/** The step as the API sends it. It is never parsed, so no number is rounded and no key moves. */
export function RawJson({ span: { traceId, spanId, receivedAt } }: { span: Span }) {
  const { data, error, loading, reload } = useRequest([spanId, receivedAt], async (signal) => {
    const reply = await api().request('getSpan', { ids: [traceId, spanId], signal })
    return firstMember(await reply.text())
  })
  useLayoutEffect(revealMatch, [data])
  if (!data) return <Problem error={error} retry={reload} />
  return (
    <div class="raw" aria-busy={loading}>
      <button type="button" class="button small" onClick={() => copy(indented(data))}>
        <Copy /> Copy
      </button>
      <Json exact key={data} text={data} />
    </div>
  )
}
