import type { Span } from '@mcpd/sdk'
import { between } from '../lib/time'

/** A step in its place in the waterfall. Times are milliseconds from the run's start. */
export interface Node {
  span: Span
  parent?: Node
  children: Node[]
  depth: number
  start: number
  /** Absent while the step is open. */
  length?: number
  /** The step names a parent that has not arrived. */
  isOrphan: boolean
}

/** Orders steps depth first. Siblings keep the order that the server gave them. */
export function arrange(spans: Span[], runStart: string): Node[] {
  const nodes = new Map<string, Node>()
  for (const span of spans) {
    const length = span.isEvent ? 0 : span.durationNs && span.durationNs / 1e6
    nodes.set(span.spanId, { span, children: [], depth: 0, start: between(runStart, span.startTime), length, isOrphan: false })
  }
  const tops: Node[] = []
  for (const node of nodes.values()) {
    const { parentSpanId, externalParentSpanId } = node.span
    const parent = nodes.get(parentSpanId ?? '')
    node.isOrphan = !parent && !!parentSpanId && parentSpanId !== externalParentSpanId
    if (parent) parent.children.push(node)
    else tops.push(node)
  }

  const placed = new Set<Node>()
  // Steps whose parents form a loop hang from no top, so every step is tried as one afterwards.
  for (const top of [...tops, ...nodes.values()]) {
    const waiting = placed.has(top) ? [] : [top]
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      placed.add(node)
      node.children = node.children.filter((child) => !placed.has(child))
      for (const child of node.children.toReversed()) {
        child.parent = node
        child.depth = node.depth + 1
        waiting.push(child)
      }
    }
  }
  return [...placed]
}

/** Leaves out what lies under a folded step. */
export function unfolded(nodes: Node[], folded: ReadonlySet<string>): Node[] {
  let hideBelow = Number.POSITIVE_INFINITY
  return nodes.filter(({ span, depth }) => {
    if (depth > hideBelow) return false
    hideBelow = folded.has(span.spanId) ? depth : Number.POSITIVE_INFINITY
    return true
  })
}

/** Failed steps, causes first: a parent usually fails only because its child did. */
export function failures(nodes: Node[]): Node[] {
  const failed = (node: Node) => node.span.status === 'error'
  const passedOn = (node: Node) => Number(node.children.some(failed))
  return nodes.filter(failed).sort((a, b) => passedOn(a) - passedOn(b))
}
