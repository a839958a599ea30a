import { type ComponentChild, createContext } from 'preact'
import { useContext, useMemo, useState } from 'preact/hooks'
import { count } from '../lib/format'
import { type Finder, finderFor, type Hit, redactionMark } from '../lib/hits'

/** Finds the words being searched for, in every text below the provider. */
export const Highlight = createContext<Finder>(finderFor())

/** A control character would vanish and join two words, and a direction override would reverse what follows. */
const visibly = (text: string) =>
  text.replace(/[^\P{Cc}\t\n\r]|[\u202d\u202e]/gu, (character) => {
    const code = character.charCodeAt(0)
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : '\ufffd'
  })

function withRedactions(text: string): ComponentChild[] {
  return visibly(text)
    .split(redactionMark)
    .map((piece, i) =>
      i % 2 ? (
        <span class="redacted" title="Removed before it was stored">
          {piece}
        </span>
      ) : (
        piece
      ),
    )
}

/** A sender's text with hits and the places of redaction marked. It only ever becomes text nodes. */
export function Marked({ text, hits }: { text: string; hits: Hit[] }) {
  const pieces: ComponentChild[] = []
  let at = 0
  for (const { start, end, weight } of hits) {
    pieces.push(withRedactions(text.slice(at, start)), <mark data-weight={weight}>{text.slice(start, end)}</mark>)
    at = end
  }
  return <>{[...pieces, withRedactions(text.slice(at))].flat()}</>
}

/** A sender's text, marked with the search's words. */
export function Text({ children: text }: { children: string }) {
  const find = useContext(Highlight)
  return <Marked text={text} hits={useMemo(() => find(text), [text, find])} />
}

const shownLength = 1500
const context = 300

/** A text that may be very long. Only its start and the best hit's surroundings show until the rest is asked for. */
export function LongText({ text }: { text: string }) {
  const find = useContext(Highlight)
  const [whole, setWhole] = useState(false)
  const isLong = text.length > shownLength + 2 * context
  const best = useMemo(
    () => (isLong ? find(text) : []).reduce<Hit | undefined>((a, b) => (a && a.weight >= b.weight ? a : b), undefined),
    [text, find, isLong],
  )
  if (whole || !isLong) return <Text>{text}</Text>

  const stretch = (from: number, to: number) => <Text>{text.slice(from, to).toWellFormed()}</Text>
  const gap = (length: number) =>
    length > 0 && (
      <button type="button" class="gap" onClick={() => setWhole(true)}>
        Show {count(length)} more characters
      </button>
    )
  const [from, to] = best ? [best.start - context, best.end + context] : [0, 0]
  const firstEnd = from > shownLength ? context : Math.max(to, shownLength)
  return (
    <>
      {stretch(0, firstEnd)}
      {from > firstEnd && gap(from - firstEnd)}
      {from > firstEnd && stretch(from, to)}
      {gap(text.length - Math.max(to, firstEnd))}
    </>
  )
}
