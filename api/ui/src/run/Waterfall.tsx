import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks'
import { milliseconds } from '../lib/format'
import { useKeys } from '../lib/keys'
import { type Node, unfolded } from './tree'
import { rowHeight, WaterfallRow } from './WaterfallRow'

interface Props {
  nodes: Node[]
  selected?: Node
  matching: ReadonlySet<string>
  onSelect(node: Node): void
}

const spareRows = 10

/** A run's steps as a tree on a time scale. Only the rows in view exist, so its size costs nothing. */
export function Waterfall({ nodes, selected, matching, onSelect }: Props) {
  const scroller = useRef<HTMLDivElement>(null)
  const [top, setTop] = useState(0)
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set())
  const rows = useMemo(() => unfolded(nodes, folded), [nodes, folded])
  const total = useMemo(() => nodes.reduce((end, node) => Math.max(end, node.start + (node.length ?? 0)), 0), [nodes])
  const at = selected ? rows.indexOf(selected) : -1

  useLayoutEffect(() => {
    if (at >= 0) return
    const open = new Set(folded)
    for (let above = selected?.parent; above; above = above.parent) open.delete(above.span.spanId)
    setFolded(open)
  }, [selected])

  useLayoutEffect(() => {
    const box = scroller.current
    if (!box || at < 0) return
    const y = at * rowHeight
    const beyond = Math.max(box.scrollTop - y, y + rowHeight - box.scrollTop - box.clientHeight)
    if (beyond > rowHeight) box.scrollTop = y - box.clientHeight / 2
    else if (beyond > 0) box.scrollTop += y < box.scrollTop ? -beyond : beyond
    setTop(box.scrollTop)
  }, [selected?.span.spanId, at < 0])

  const isFolded = (node: Node) => folded.has(node.span.spanId)
  const toggle = (node: Node) => {
    const next = new Set(folded)
    if (!next.delete(node.span.spanId)) next.add(node.span.spanId)
    setFolded(next)
    // The selection never hides under a fold.
    for (let above = selected?.parent; above; above = above.parent) if (above === node) onSelect(node)
  }
  const select = (node?: Node) => node && onSelect(node)
  const treeKeys: Record<string, () => void> = {
    ArrowDown: () => select(rows[at + 1]),
    ArrowUp: () => select(rows[at - 1]),
    Home: () => select(rows[0]),
    End: () => select(rows.at(-1)),
    ArrowLeft: () => (selected?.children.length && !isFolded(selected) ? toggle(selected) : select(selected?.parent)),
    ArrowRight: () => (selected && isFolded(selected) ? toggle(selected) : select(selected?.children[0])),
  }
  useKeys({ j: treeKeys.ArrowDown, k: treeKeys.ArrowUp })
  useLayoutEffect(() => scroller.current?.focus({ preventScroll: true }), [])

  const first = Math.max(0, Math.floor(top / rowHeight) - spareRows)
  const last = first + Math.ceil(screen.height / rowHeight) + 2 * spareRows
  return (
    <>
      <div class="scale muted number" aria-hidden="true">
        <span>Step</span>
        <span class="row">
          0<span class="push">{milliseconds(total)}</span>
        </span>
      </div>
      <div
        ref={scroller}
        class="waterfall"
        role="tree"
        aria-label="Steps"
        aria-activedescendant={at >= first && at < last ? `step-${selected?.span.spanId}` : undefined}
        tabIndex={0}
        onScroll={(event) => setTop(event.currentTarget.scrollTop)}
        onKeyDown={(event) => {
          if (event.altKey || event.metaKey || !treeKeys[event.key]) return
          event.preventDefault()
          treeKeys[event.key]?.()
        }}
      >
        <div style={{ height: `${rows.length * rowHeight}px`, paddingTop: `${first * rowHeight}px` }}>
          {rows.slice(first, last).map((node) => (
            <WaterfallRow
              key={node.span.spanId}
              node={node}
              total={total}
              selected={node === selected}
              folded={isFolded(node)}
              matches={matching.has(node.span.spanId)}
              onSelect={() => onSelect(node)}
              onToggle={() => toggle(node)}
            />
          ))}
        </div>
      </div>
    </>
  )
}
