// What the page remembers of the list that a run was opened from, to go back to it and to move along it.
import { connection } from '../server/client'
import type { RunLink } from './source'

export interface Trail {
  href: string
  /** Where each row leads. */
  links: RunLink[]
  /** The list's question, and which asking of it the rows answer. */
  question: string
  edition: number
  scrollTop: number
  /** The runs opened from it, the latest last. */
  visited: string[]
}

let kept: { connection: string; trail: Trail } | undefined

export const trail = (): Trail | undefined => (kept?.connection === connection().id ? kept.trail : undefined)

export function rememberList(list: Trail): void {
  kept = { connection: connection().id, trail: list }
}

export function forgetList(): void {
  kept = undefined
}

export function noteVisit(traceId: string): void {
  const list = trail()
  if (list) list.visited = [...list.visited.filter((other) => other !== traceId), traceId]
}
