// What the page remembers of the list that a run was opened from, to go back to it and to move along it.

import type { RunLink } from './source'

interface Trail {
  href: string
  /** Where each row leads. */
  links: RunLink[]
  /** The list's own state, and the query that it answers. */
  key: string
  state: unknown
  scrollTop: number
  /** The run that was open last. */
  visited?: string
}

export let trail: Trail | undefined

export function rememberList(list: Trail): void {
  trail = list
}

export function forgetList(): void {
  trail = undefined
}
