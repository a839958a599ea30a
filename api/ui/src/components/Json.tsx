import { useContext, useMemo, useState } from 'preact/hooks'
import { count } from '../lib/format'
import { indentJson } from '../lib/json'
import { Highlight, LongText } from './Text'

const shownTokens = 600
const shownBeforeHit = 60

/** JSON text, indented and coloured. Of a long one, a stretch shows first: its start, or where the search's words are. */
export function Json({ text }: { text: string }) {
  const find = useContext(Highlight)
  const tokens = useMemo(() => indentJson(text), [text])
  const [whole, setWhole] = useState(false)
  const first = useMemo(() => {
    if (tokens.length <= shownTokens) return 0
    const weights = tokens.map(({ kind, text }) => (kind === 'key' ? [] : find(text)).reduce((sum, hit) => sum + hit.weight, 0))
    const best = weights.indexOf(weights.reduce((a, b) => Math.max(a, b)))
    return best < shownTokens - shownBeforeHit ? 0 : best - shownBeforeHit
  }, [tokens, find])
  const [from, to] = whole ? [0, tokens.length] : [first, first + shownTokens]

  const gap = (hidden: typeof tokens) =>
    hidden.length > 0 && (
      <button type="button" class="gap" onClick={() => setWhole(true)}>
        Show {count(hidden.filter((token) => token.text.includes('\n')).length)} more lines
      </button>
    )
  return (
    <pre class="json" dir="ltr">
      {gap(tokens.slice(0, from))}
      {tokens
        .slice(from, to)
        .map(({ kind, text }) =>
          kind === 'layout' ? text : <span class={`json-${kind}`}>{kind === 'key' ? text : <LongText text={text} />}</span>,
        )}
      {gap(tokens.slice(to))}
    </pre>
  )
}
