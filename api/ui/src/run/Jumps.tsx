import type { StepsHighlights } from '@mcpd/sdk'
import { ChevronDown, ChevronUp, CircleAlert, CircleDollarSign, CircleHelp, Timer } from 'lucide-preact'
import { useMemo } from 'preact/hooks'
import { plural } from '../lib/format'
import { useKeys } from '../lib/keys'
import { failures, type Node } from './tree'

interface Props {
  nodes: Node[]
  highlights: StepsHighlights
  /** The steps that hold the search's words, if there is a search. */
  matches?: Node[]
  selected?: Node
  onSelect(node: Node): void
}

/** Short cuts to the steps that people look for: the matches, the failures, the slowest and the costliest. */
export function Jumps({ nodes, highlights, matches, selected, onSelect }: Props) {
  const failed = useMemo(() => failures(nodes), [nodes])
  const [slow, costly, unpriced] = useMemo(
    () =>
      [highlights.slowest, highlights.costliest, highlights.unpriced].map((id) => nodes.find((node) => node.span.spanId === id)),
    [nodes, highlights],
  )
  const cycle = (among: Node[] | undefined, by: 1 | -1) => () => {
    const at = among?.indexOf(selected as Node) ?? -1
    const node = among?.at(at < 0 ? Math.min(by, 0) : (at + by) % among.length)
    if (node) onSelect(node)
  }
  useKeys({ n: cycle(matches, 1), N: cycle(matches, -1), e: cycle(failed, 1) })
  const place = (matches?.indexOf(selected as Node) ?? -1) + 1

  return (
    <div class="row wrap jumps">
      {matches && (
        <span class="row matches">
          <span class="match-dot" />
          <output class="number">
            {place ? `Match ${place} of ${matches.length}` : plural(matches.length, 'matching step')}
          </output>
          <button
            type="button"
            class="button quiet icon small"
            aria-label="Previous match"
            title="Previous match (N)"
            disabled={!matches.length}
            onClick={cycle(matches, -1)}
          >
            <ChevronUp />
          </button>
          <button
            type="button"
            class="button quiet icon small"
            aria-label="Next match"
            title="Next match (n)"
            disabled={!matches.length}
            onClick={cycle(matches, 1)}
          >
            <ChevronDown />
          </button>
        </span>
      )}
      {failed.length > 0 && (
        <button type="button" class="button quiet small" title="Next failed step (e)" onClick={cycle(failed, 1)}>
          <CircleAlert class="danger" /> {failed.length} failed
        </button>
      )}
      {slow && (
        <button
          type="button"
          class="button quiet small"
          title="The step that spent the most time in itself"
          onClick={() => onSelect(slow)}
        >
          <Timer /> Slowest
        </button>
      )}
      {costly && (
        <button type="button" class="button quiet small" onClick={() => onSelect(costly)}>
          <CircleDollarSign /> Costliest{unpriced && ' with a price'}
        </button>
      )}
      {unpriced && (
        <button
          type="button"
          class="button quiet small"
          title="The largest call without a price, which may have cost the most"
          onClick={() => onSelect(unpriced)}
        >
          <CircleHelp /> Largest without a price
        </button>
      )}
    </div>
  )
}
