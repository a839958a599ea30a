// JSON.parse rounds long decimals and moves keys such as "2" to the front. What is parsed here
// remembers its text, so that a payload is shown as it was sent.
import { stringifyJson } from '@mcpd/sdk'
import { jsonToken } from './json'

const sources = new WeakMap<object, { text: string; keys?: string[] }>()

/** A number that would be written back differently is boxed, since only an object can be remembered. */
function scalar(text: string): unknown {
  const value: unknown = JSON.parse(text)
  if (typeof value !== 'number' || String(value) === text) return value
  const boxed = Object(value)
  sources.set(boxed, { text })
  return boxed
}

export function parseExactly(json: string): unknown {
  JSON.parse(json) // refuses what is not JSON, which the tokens alone would not
  const open = [{ start: 0, keys: [] as string[], values: [] as unknown[] }]
  const add = (value: unknown) => open.at(-1)?.values.push(value)
  for (const { 0: text, 1: string, 2: colon, index } of json.matchAll(jsonToken)) {
    if (string && colon) {
      open.at(-1)?.keys.push(JSON.parse(string))
    } else if (text === '{' || text === '[') {
      open.push({ start: index, keys: [], values: [] })
    } else if (text === '}' || text === ']') {
      const { start, keys = [], values = [] } = open.pop() ?? {}
      const value = text === ']' ? values : Object.fromEntries(keys.map((key, i) => [key, values[i]]))
      sources.set(value, { text: json.slice(start, index + 1), keys })
      add(value)
    } else if (text !== ',') {
      add(scalar(text))
    }
  }
  return open[0]?.values[0]
}

/** A value as JSON text, in which whatever was parsed here is as it was sent. */
export function textAsSent(value: unknown): string {
  const source = sources.get(value as object)
  if (source) return source.text
  if (Array.isArray(value)) return `[${value.map(textAsSent).join(',')}]`
  const members = membersAsSent(value)?.filter(([, item]) => item !== undefined)
  if (!members) return stringifyJson(value)
  return `{${members.map(([key, item]) => `${JSON.stringify(key)}:${textAsSent(item)}`).join(',')}}`
}

/** An object's members in the order that they were sent. Any other payload has none. */
export function membersAsSent(payload: unknown): [string, unknown][] | undefined {
  if (payload instanceof Number || typeof payload !== 'object' || payload === null || Array.isArray(payload)) return
  const members = new Map(Object.entries(payload))
  return [...new Set(sources.get(payload)?.keys ?? members.keys())].map((key) => [key, members.get(key)])
}
