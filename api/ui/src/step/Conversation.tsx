import type { ConversationMessage, ConversationSide } from '@mcpd/sdk'
import { ChevronsUpDown } from 'lucide-preact'
import { useContext, useMemo, useState } from 'preact/hooks'
import { Json } from '../components/Json'
import { Highlight } from '../components/Text'
import { textAsSent } from '../lib/exact'
import { plural } from '../lib/format'
import { heaviest, hitsInJson } from '../lib/marks'
import { Message } from './Message'
import { contentOf, replayed, stretches, weightOf } from './messages'

const unfoldedForHits = 3

/** A step's input and output as messages. What the input merely replays is folded, unless the search's words are there. */
export function Conversation({ input, output }: { input: ConversationSide; output: ConversationSide }) {
  const find = useContext(Highlight)
  const [opened, setOpened] = useState<number[]>([])
  const { quoted, best } = useMemo(() => {
    const weights = [...input.messages, ...output.messages].map((message) => weightOf(find, message))
    const best = weights.reduce((a, b) => Math.max(a, b), 0)
    return { best, quoted: weights.flatMap((weight, at) => (weight && weight === best ? at : [])).slice(-unfoldedForHits) }
  }, [input, output, find])
  const isFolded = replayed(input.messages).map((old, at) => old && !quoted.includes(at))

  const rest = (side: ConversationSide, label: string) => {
    if (side.rest === undefined) return null
    const json = textAsSent(side.rest)
    return (
      <details class="rest" open={side.messages.length === 0 || heaviest(hitsInJson(find, json)) > best}>
        <summary class="muted">{label}</summary>
        <div class="code">
          <Json text={json} />
        </div>
      </details>
    )
  }
  const isEmpty = (side: ConversationSide) => side.messages.length === 0 && side.rest === undefined

  if (isEmpty(input) && isEmpty(output)) return <p class="muted">This step recorded no input or output.</p>
  return (
    <>
      {!isEmpty(input) && (
        <section class="stack side" aria-label="Input">
          <h3>Input</h3>
          {stretches(input.messages, isFolded).map(({ start, folded, messages }) =>
            folded && !opened.includes(start) ? (
              <Fold key={start} messages={messages} onOpen={() => setOpened([...opened, start])} />
            ) : (
              messages.map((message, i) => <Message key={start + i} message={message} />)
            ),
          )}
          {rest(input, 'Settings and other fields')}
        </section>
      )}
      {!isEmpty(output) && (
        <section class="stack side" aria-label="Output">
          <h3>Output</h3>
          {output.messages.map((message, i) => (
            <Message key={i} message={message} />
          ))}
          {rest(output, 'Other fields')}
        </section>
      )}
    </>
  )
}

function Fold({ messages, onOpen }: { messages: ConversationMessage[]; onOpen(): void }) {
  const earlier = messages.filter((message) => message.role !== 'system').length
  const hidden = [earlier < messages.length && 'System prompt', earlier > 0 && plural(earlier, 'earlier message')]
  const [first] = messages
  return (
    <button type="button" class="row folded" onClick={onOpen}>
      <ChevronsUpDown />
      <b>{hidden.filter(Boolean).join(' and ')}</b>
      {first && <bdi class="clip">{contentOf(first).slice(0, 200)}</bdi>}
    </button>
  )
}
