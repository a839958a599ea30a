// Finds a query's words in a text, to mark them. The server decides what matches: this follows its
// rules for words (core/words) closely enough to point at them.

export interface Hit {
  start: number
  end: number
  /** How many of the query's words stand together here. The page scrolls to the heaviest hit. */
  weight: number
}

const unspaced = ['Han', 'Hira', 'Kana', 'Hang', 'Bopo', 'Thai', 'Laoo', 'Khmr', 'Mymr', 'Tibt']
  .map((script) => `\\p{sc=${script}}`)
  .join('')
/** Soft hyphens, joiners and variation selectors: they neither end a word nor change it. */
const invisible = /\u00ad|\u200d|\u2060|\p{Variation_Selector}/gu
const mark = `\\p{M}|${invisible.source}`
const character = `(?!\\p{Nd})(?=[\\p{L}\\p{Nl}])[${unspaced}ーｰ〆]`
const letter = `(?!${character}|ʼ)[\\p{L}\\p{Nd}\\p{Nl}]`
const continuation = '[\\u1160-\\u11ff\\uff9e\\uff9f\\u0e33\\u0eb3]'
const token = new RegExp(`${character}(?:${mark}|${continuation})*|${letter}(?:${letter}|${mark}){0,4096}`, 'gu')
const diacritics = /(?<=[\p{sc=Latn}\p{sc=Grek}\p{sc=Cyrl}\p{sc=Arab}\p{sc=Hebr}])\p{M}+|ـ/gu
export const redactionMark = /(\[redacted(?: [\w .:/-]{1,64})?\])/
const unsearchable = new RegExp(`${redactionMark.source}|[A-Za-z0-9+/]{256,}`, 'g')
const blank = (text: string) => ' '.repeat(text.length)
const plainForms: Record<string, string> = {
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ħ: 'h',
  ŧ: 't',
  ı: 'i',
  æ: 'ae',
  œ: 'oe',
  ß: 'ss',
  ς: 'σ',
  ٱ: 'ا',
}

function fold(word: string): string {
  const lower = word.toLowerCase()
  if (/^[a-z0-9]*$/.test(lower)) return lower
  return lower
    .replace(invisible, '')
    .normalize('NFKD')
    .toLowerCase()
    .replace(diacritics, '')
    .replace(/./gu, (letter) => plainForms[letter] ?? letter)
}

export type Finder = (text: string) => Hit[]

export const heaviest = (find: Finder, text: string): number => find(text).reduce((most, hit) => Math.max(most, hit.weight), 0)

let latest: { q: string; finder: Finder } | undefined

/** The same query gives the same finder, so that texts are not searched again at each render. */
export function finderFor(q = ''): Finder {
  if (latest?.q !== q) latest = { q, finder: newFinder(q) }
  return latest.finder
}

function newFinder(q: string): Finder {
  const phrases = q
    .replaceAll('"', '')
    .replace(unsearchable, ' ')
    .split(/\s+/)
    .map((typed) => (typed.match(token) ?? []).map(fold))
    .filter((terms) => terms.length > 0)
  if (phrases.length === 0) return () => []
  const byFirstTerm = Map.groupBy(phrases, (terms) => terms[0])

  return (text) => {
    const tokens = Array.from(text.replace(unsearchable, blank).matchAll(token), (found) => ({
      term: fold(found[0]),
      start: found.index,
      end: found.index + found[0].length,
    }))
    const hits: Hit[] = []
    let lastToken = -2
    tokens.forEach(({ term, start }, at) => {
      const phrase = byFirstTerm.get(term)?.find((terms) => terms.every((wanted, i) => tokens[at + i]?.term === wanted))
      if (!phrase || at <= lastToken) return
      const end = tokens[at + phrase.length - 1]?.end ?? start
      const previous = hits.at(-1)
      if (previous && at === lastToken + 1 && start - previous.end < 4) {
        previous.end = end
        previous.weight++
      } else {
        hits.push({ start, end, weight: 1 })
      }
      lastToken = at + phrase.length - 1
    })
    // A pasted sentence would otherwise light up every "the" and "to" in the prompt.
    const isStray = (hit: Hit) => phrases.length > 4 && hit.weight === 1 && /^[a-z]{1,4}$/i.test(text.slice(hit.start, hit.end))
    return hits.filter((hit) => !isStray(hit))
  }
}
