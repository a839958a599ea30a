// The server decides what is marked, and says so for each whole string of a step. This finds those strings again
// where the page shows them.
import type { MatchMarks, MatchRange } from '@mcpd/sdk'
import { jsonToken } from './json'

export interface Hit {
  start: number
  end: number
  /** The page scrolls to the heaviest hit. */
  weight: number
}

export type Finder = (text: string) => Hit[]

export const noMarks: Finder = () => []

/** Moves along a text by units that may be longer than one of its own. It must be asked in rising order. */
function walker(text: string, start: number, lengthAt: (text: string, offset: number) => number): (units: number) => number {
  let offset = start
  let passed = 0
  return (units) => {
    for (; passed < units; passed++) offset += lengthAt(text, offset)
    return offset
  }
}

const codePointLength = (text: string, offset: number) => ((text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1)

function escapeLength(json: string, offset: number): number {
  if (json[offset] !== '\\') return 1
  return json[offset + 1] === 'u' ? 6 : 2
}

/** The server counts code points. Its weight is that of a text's best range, which is taken to be the longest. */
export function hitsOf(text: string, ranges: MatchRange[], weight = 1): Hit[] {
  const offset = walker(text, 0, codePointLength)
  const longest = ranges.reduce((most, { start, end }) => Math.max(most, end - start), 0)
  return ranges.map(({ start, end }) => ({
    start: offset(start),
    end: offset(end),
    weight: end - start === longest ? weight : 0.5,
  }))
}

export function finderOf(marks: MatchMarks[] = []): Finder {
  if (marks.length === 0) return noMarks
  const hits = new Map(marks.map(({ text, ranges, weight }) => [text, hitsOf(text, ranges, weight)]))
  return (text) => hits.get(text) ?? []
}

function decoded(string: string): string {
  try {
    return JSON.parse(string)
  } catch {
    return '' // text that only looked like JSON
  }
}

/** The hits in JSON text: those of its values, and of JSON that is nested in its strings. */
export function hitsInJson(find: Finder, json: string): Hit[] {
  if (find === noMarks) return []
  return [...json.matchAll(jsonToken)].flatMap(({ 0: token, 1: string, 2: colon, index }) => {
    if (colon) return []
    const value = string ? decoded(string) : token
    const own = find(value)
    const hits = own.length === 0 && string && /^\s*[{[]/.test(value) ? hitsInJson(find, value) : own
    const offset = walker(json, string ? index + 1 : index, escapeLength)
    return hits.map(({ start, end, weight }) => ({ start: offset(start), end: offset(end), weight }))
  })
}

export const heaviest = (hits: Hit[]): number => hits.reduce((most, hit) => Math.max(most, hit.weight), 0)
