import { useContext, useMemo, useState } from 'preact/hooks'
import { plural } from '../lib/format'
import { type JsonLine, jsonLines } from '../lib/json'
import { heaviest, hitsInJson } from '../lib/marks'
import { Highlight, LongText } from './Text'

const shownLines = 120
const linesBeforeHit = 10

const withLineBreaks = (string: string) => string.replace(/\\./g, (sequence) => (sequence === '\\n' ? '\n' : sequence))

/**
 * JSON text, indented and coloured. Of a long one, a stretch shows first: its start, or where the
 * search's words are. Unless it is to be exact, line breaks in its strings are shown as such.
 */
export function Json({ text, exact = false }: { text: string; exact?: boolean }) {
  const find = useContext(Highlight)
  const lines = useMemo(() => jsonLines(text), [text])
  const [whole, setWhole] = useState(false)
  const first = useMemo(() => {
    if (lines.length <= shownLines) return 0
    const weights = lines.map(({ tokens }) =>
      Math.max(...tokens.map(({ kind, text }) => (kind === 'key' ? 0 : heaviest(hitsInJson(find, text))))),
    )
    const best = weights.indexOf(weights.reduce((a, b) => Math.max(a, b)))
    return best < shownLines ? 0 : best - linesBeforeHit
  }, [lines, find])
  const [from, to] = whole ? [0, lines.length] : [first, first + shownLines]

  const gap = (hidden: number) =>
    hidden > 0 && (
      <button type="button" class="gap" onClick={() => setWhole(true)}>
        Show {plural(hidden, 'more line')}
      </button>
    )
  const line = ({ indent, tokens }: JsonLine, i: number) => (
    <span key={from + i} class="json-line" style={{ '--hang': `${indent + 2}ch` }}>
      {' '.repeat(indent)}
      {tokens.map(({ kind, text }) =>
        kind === 'punctuation' ? (
          text
        ) : (
          <span class={`json-${kind}`}>
            {kind === 'key' ? (
              text
            ) : (
              <LongText text={text} hits={hitsInJson(find, text)} shownAs={exact ? undefined : withLineBreaks} />
            )}
          </span>
        ),
      )}
    </span>
  )
  return (
    <pre class="json" dir="ltr">
      {gap(from)}
      {lines.slice(from, to).map(line)}
      {gap(lines.length - to)}
    </pre>
  )
}
