import { JSONParse, JSONStringify } from 'json-with-bigint'

/**
 * How to convert a value, or each item of an array:
 * - the name of an object type, whose keys are mcpd's and are renamed;
 * - '*' before a shape, for a map whose keys are the user's;
 * - 'Payload', which is the user's all the way down and is never touched;
 * - '' for anything else.
 */
export type Shape = string

/** The fields of each object type, under their names on the wire. */
export type Shapes = Record<string, Record<string, Shape>>

export const camelCase = (name: string): string => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())

/** Renames keys in one direction, following the types. */
export function converter(shapes: Shapes, direction: 'fromWire' | 'toWire'): (value: unknown, shape: Shape) => unknown {
  const renamings = new Map<string, Map<string, [name: string, shape: Shape]>>()
  for (const [type, fields] of Object.entries(shapes)) {
    const renaming = new Map<string, [string, Shape]>()
    for (const [wire, shape] of Object.entries(fields)) {
      if (direction === 'fromWire') renaming.set(wire, [camelCase(wire), shape])
      else renaming.set(camelCase(wire), [wire, shape])
    }
    renamings.set(type, renaming)
  }

  return function convert(value, shape): unknown {
    if (shape === 'Payload') return value
    if (typeof value === 'bigint' || value instanceof Number) return Number(value) // outside payloads, the types promise a number
    if (typeof value !== 'object' || value === null || shape === '') return value
    if (Array.isArray(value)) return value.map((item) => convert(item, shape))
    const renaming = renamings.get(shape)
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => {
        const [name, inner] = renaming ? (renaming.get(key) ?? [key, 'Payload']) : [key, shape.slice(1)]
        return [name, convert(item, inner)]
      }),
    )
  }
}

const longInteger = /(?:^|[:,[])\s*-?\d{16,}\s*(?:[,}\]]|$)/

/** JSON.parse, except that an integer too large for a number becomes a bigint. Most replies have none, and skip the slower parser. */
export const parseJson = (text: string): unknown => (longInteger.test(text) ? JSONParse(text) : JSON.parse(text))

/** JSON.stringify, except that it writes a bigint as the number that it is. */
export const stringifyJson = (value: unknown): string => JSONStringify(value) ?? 'null'
