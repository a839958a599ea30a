// The page has keys, not users, so a reviewer is a browser. A reviewer has one score and one thumb on a run:
// their ids follow from the two, and saving again replaces them.

/** Letters only, so that no redaction rule takes it for a number. */
export const randomName = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(14)), (byte) => String.fromCharCode(97 + (byte % 26))).join('')

const storageName = 'mcpd.reviewer'

export function reviewer(): string {
  const name = localStorage.getItem(storageName) ?? `reviewer-${randomName()}`
  localStorage.setItem(storageName, name)
  return name
}

export const ownId = (what: 'score' | 'thumb', traceId: string): string => `${reviewer()}-${what}-${traceId}`
