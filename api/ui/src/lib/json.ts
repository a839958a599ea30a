export interface JsonToken {
  kind: 'key' | 'string' | 'literal' | 'layout'
  text: string
}

const token = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|\{\s*\}|\[\s*\]|[{}[\],]|[^\s"{}[\],]+/g

// Deeper nesting stays at this indent, so that the output cannot grow with the square of the input.
const deepestIndent = 24

/** Indents valid JSON by its text alone, so that numbers and key order stay exactly as they were sent. */
export function indentJson(json: string): JsonToken[] {
  const tokens: JsonToken[] = []
  let depth = 0
  const newline = () => `\n${'  '.repeat(Math.min(depth, deepestIndent))}`
  const lay = (text: string) => {
    const last = tokens.at(-1)
    if (last?.kind === 'layout') last.text += text
    else tokens.push({ kind: 'layout', text })
  }
  for (const [text, string, colon] of json.matchAll(token)) {
    if (string) {
      // Escapes such as \u00e9 are written as the characters that they stand for.
      tokens.push({ kind: colon ? 'key' : 'string', text: JSON.stringify(JSON.parse(string)) })
      if (colon) lay(': ')
    } else if (text === '{' || text === '[') {
      depth++
      lay(text + newline())
    } else if (text === '}' || text === ']') {
      depth--
      lay(newline() + text)
    } else if (text === ',') {
      lay(text + newline())
    } else {
      tokens.push({ kind: 'literal', text })
    }
  }
  return tokens
}

/** The text of the first member of an object, such as the span in {"span":{...},"conversation":{...}}. */
export function firstMember(json: string): string {
  const start = json.indexOf(':') + 1
  let depth = 0
  for (const { 0: text, index } of json.slice(start).matchAll(token)) {
    if (text === '{' || text === '[') depth++
    if (text === '}' || text === ']') depth--
    if (depth === 0) return json.slice(start, start + index + text.length)
  }
  return json
}

export const indentedText = (json: string): string =>
  indentJson(json)
    .map((token) => token.text)
    .join('')
