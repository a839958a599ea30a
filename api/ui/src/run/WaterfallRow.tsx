import { ChevronDown, ChevronRight, Unlink } from 'lucide-preact'
import { Entity, hueOf, KindIcon } from '../components/Kind'
import { cost, milliseconds } from '../lib/format'
import type { Node } from './tree'

export const rowHeight = 30
const indent = 14
const deepestIndent = 10

interface Props {
  node: Node
  /** The run's length in milliseconds. */
  total: number
  selected: boolean
  folded: boolean
  matches: boolean
  onSelect(): void
  onToggle(): void
}

export function WaterfallRow({ node, total, selected, folded, matches, onSelect, onToggle }: Props) {
  const { span, start, length, depth, children } = node
  const share = (ms: number) => `${total ? (100 * ms) / total : 0}%`
  const Chevron = folded ? ChevronRight : ChevronDown
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree holds the focus and takes the keys
    <div
      id={`step-${span.spanId}`}
      class={`step-row ${hueOf(span.kind, span.status)}`}
      style={{ height: `${rowHeight}px` }}
      role="treeitem"
      aria-level={depth + 1}
      aria-selected={selected}
      aria-expanded={children.length ? !folded : undefined}
      onClick={(event) => ((event.target as Element).closest('.fold svg') ? onToggle() : onSelect())}
    >
      <span class="row step-name">
        <span class="guides" style={{ width: `${Math.min(depth, deepestIndent) * indent}px` }} />
        <span class="fold">{children.length > 0 && <Chevron />}</span>
        <KindIcon kind={span.kind} status={span.status} />
        <bdi class={span.status === 'error' ? 'clip danger' : 'clip'} title={span.name}>
          {span.name}
          <Entity span={span} />
        </bdi>
        {node.isOrphan && (
          <span class="row muted" role="img" aria-label="Its parent has not arrived" title="Its parent has not arrived">
            <Unlink />
          </span>
        )}
        {matches && <span class="match-dot" role="img" aria-label="Matches the search" title="Matches the search" />}
        {span.isBilled && span.cost && <span class="push muted number step-cost">{cost(span.cost)}</span>}
      </span>
      <span class="track">
        <i
          class={length === undefined ? 'bar open' : 'bar'}
          style={{ left: share(start), width: share(length ?? total - start) }}
        />
      </span>
      <span class="muted number end">{span.isEvent ? 'event' : length === undefined ? 'open' : milliseconds(length)}</span>
    </div>
  )
}
