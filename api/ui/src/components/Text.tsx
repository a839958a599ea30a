import { type ComponentChild, createContext } from 'preact'
import { useContext, useState } from 'preact/hooks'
import { count } from '../lib/format'
import { type Finder, type Hit, noMarks } from '../lib/marks'

/** Finds the words being searched for, in every text below the provider. */
export const Highlight = createContext<Finder>(noMarks)

const redactionMark = /(\[redacted(?: [\w .:/-]{1,64})?\])/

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

interface MarkedProps {
  text: string
  hits: Hit[]
  /** Rewrites each stretch of the text as it is shown. */
  shownAs?(stretch: string): string
}

/** A sender's text, or a part of it, with hits and the places of redaction marked. It only ever becomes text nodes. */
export function Marked({
  text,
  hits,
  from = 0,
  to = text.length,
  shownAs = String,
}: MarkedProps & { from?: number; to?: number }) {
  const stretch = (start: number, end: number) =>
    withRedactions(shownAs(text.slice(Math.max(start, from), Math.min(end, to)).toWellFormed()))
  const parts: ComponentChild[] = []
  let at = from
  for (const { start, end, weight } of hits.filter((hit) => hit.end > from && hit.start < to)) {
    parts.push(stretch(at, start), <mark data-weight={weight}>{stretch(start, end)}</mark>)
    at = end
  }
  return <>{[...parts, stretch(at, to)].flat()}</>
}

/** A sender's text, marked with the search's words. */
export function Text({ children: text }: { children: string }) {
  return <Marked text={text} hits={useContext(Highlight)(text)} />
}

const shownLength = 1500
const context = 300

/** A text that may be very long. Only its start and the best hit's surroundings show until the rest is asked for. */
export function LongText({ text, hits: given, shownAs }: Omit<MarkedProps, 'hits'> & { hits?: Hit[] }) {
  const find = useContext(Highlight)
  const [whole, setWhole] = useState(false)
  const hits = given ?? find(text)
  const stretch = (from: number, to: number) => <Marked text={text} hits={hits} from={from} to={to} shownAs={shownAs} />
  if (whole || text.length <= shownLength + 2 * context) return stretch(0, text.length)

  const gap = (length: number) =>
    length > 0 && (
      <button type="button" class="gap" onClick={() => setWhole(true)}>
        Show {count(length)} more characters
      </button>
    )
  const best = hits.reduce<Hit | undefined>((a, b) => (a && a.weight >= b.weight ? a : b), undefined)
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
