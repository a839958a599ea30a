import type { SendersSender } from '@mcpd/sdk'
import { useState } from 'preact/hooks'
import { href, paths } from '../lib/address'
import { count, plural } from '../lib/format'
import { useCapabilities } from '../server/capabilities'
import { useRead } from '../server/queries'

/** The server reads some hundreds of steps to answer. */
const freshForMs = 30 * 60_000

const lacksOf = ({ withoutText, withoutCounts, withoutPrice }: SendersSender) =>
  Object.entries({ 'no text': withoutText, 'no token counts': withoutCounts, 'no price': withoutPrice }).filter(
    ([, calls]) => calls > 0,
  )

/** Says which senders' model calls lack their text, counts or price, since searches and totals then miss them. */
export function SendersNotice() {
  const storageName = `mcpd.senders.${useCapabilities().defaultProject}`
  const [hidden, setHidden] = useState(localStorage.getItem(storageName))
  const senders = useRead(['senders'], (api, call) => api.listSenders({}, call), { freshForMs }).data?.senders ?? []
  // Once hidden, it comes back only with something new to say.
  const points = senders.flatMap((sender) => lacksOf(sender).map(([lack]) => `${sender.scope}: ${lack}`))
  if (points.every((point) => hidden?.split('\n').includes(point))) return null
  const hide = () => {
    localStorage.setItem(storageName, points.join('\n'))
    setHidden(points.join('\n'))
  }
  return (
    <details class="note hue-warning senders">
      <summary>Some model calls were not fully understood, so searches or totals may miss them.</summary>
      <div class="stack">
        {senders.map((sender) => (
          <Sender key={sender.scope} sender={sender} />
        ))}
        <p>
          Have the sender record what is missing, or start the server with <code>--attribute KEY=FIELD</code> for an attribute and{' '}
          <code>--price-book</code> for a model.{' '}
          <button type="button" class="link" onClick={hide}>
            Hide this
          </button>
        </p>
      </div>
    </details>
  )
}

function Sender({ sender }: { sender: SendersSender }) {
  const { scope, calls, unpricedModels, unknownKeys, traceId, spanId } = sender
  const lacks = lacksOf(sender).map(([lack, n]) => `${lack} in ${count(n)}`)
  return (
    <p>
      <b>{scope || 'A sender without a name'}</b>, of {plural(calls, 'recent call')}: {lacks.join(', ')}.{' '}
      {unpricedModels.length > 0 && `The price book lacks ${unpricedModels.join(', ')}. `}
      {unknownKeys.length > 0 && (
        <>
          Unknown attributes: <code>{unknownKeys.join(', ')}</code>.{' '}
        </>
      )}
      <a class="link" href={href(paths.run(traceId), { span: spanId, tab: 'details' })}>
        See an example
      </a>
    </p>
  )
}
