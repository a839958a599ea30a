export interface JsonToken {
  kind: 'key' | 'string' | 'literal' | 'punctuation'
  text: string
}

export interface JsonLine {
  indent: number
  tokens: JsonToken[]
}

export const jsonToken = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|\{\s*\}|\[\s*\]|[{}[\],]|[^\s"{}[\],]+/g

// Deeper nesting stays at this depth, so that the output cannot grow with the square of the input.
const deepest = 24

/** JSON up to this length stays on one line. */
const oneLine = 60

/** Lays out valid JSON by its text alone, so that numbers and key order stay exactly as they were sent. */
export function jsonLines(json: string): JsonLine[] {
  const lines: JsonLine[] = [{ indent: 0, tokens: [] }]
  let depth = 0
  const add = (kind: JsonToken['kind'], text: string) => lines.at(-1)?.tokens.push({ kind, text })
  const breakLine = () =>
    json.length <= oneLine ? add('punctuation', ' ') : lines.push({ indent: 2 * Math.min(depth, deepest), tokens: [] })

  for (const [text, string, colon] of json.matchAll(jsonToken)) {
    if (string) {
      // Escapes such as \u00e9 are written as the characters that they stand for.
      add(colon ? 'key' : 'string', JSON.stringify(JSON.parse(string)))
      if (colon) add('punctuation', ': ')
    } else if (text === '}' || text === ']') {
      depth--
      breakLine()
      add('punctuation', text)
    } else if (text === '{' || text === '[' || text === ',') {
      depth += text === ',' ? 0 : 1
      add('punctuation', text)
      breakLine()
    } else {
      add('literal', text)
    }
  }
  return lines
}

export const indented = (json: string): string =>
  jsonLines(json)
    .map(({ indent, tokens }) => ' '.repeat(indent) + tokens.map(({ text }) => text).join(''))
    .join('\n')

/** The text of the first member of an object, such as the span in {"span":{...},"conversation":{...}}. */
export function firstMember(json: string): string {
  const start = json.indexOf(':') + 1
  let depth = 0
  for (const { 0: text, index } of json.slice(start).matchAll(jsonToken)) {
    if (text === '{' || text === '[') depth++
    if (text === '}' || text === ']') depth--
    if (depth === 0) return json.slice(start, start + index + text.length)
  }
  return json
}
