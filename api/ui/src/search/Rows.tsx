import type { ComponentChildren } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import { Problem } from '../components/Problem'
import { moveFocus, useKeys } from '../lib/keys'
import type { Pages } from '../server/queries'

/** A click anywhere on a row is a click on its link, unless it selects text or has a target of its own. */
function openRow(event: MouseEvent): void {
  const target = event.target as Element
  if (target.closest('a, button, .row-detail') || getSelection()?.toString()) return
  target.closest('tr')?.querySelector('.row-link')?.dispatchEvent(new MouseEvent('click', event))
}

function onArrow(event: KeyboardEvent): void {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (!by) return
  event.preventDefault()
  moveFocus('.search input, .row-link', by)
}

interface Props {
  list: Pages<unknown>
  /** What stands under the last row, such as “12 runs”. */
  total: string
  head: ComponentChildren
  children: ComponentChildren
}

/** A list's table, which loads its next page as its end comes near. */
export function Rows({ list, total, head, children }: Props) {
  const end = useRef<HTMLDivElement>(null)
  useKeys({ j: () => moveFocus('.row-link', 1), k: () => moveFocus('.row-link', -1) })
  useEffect(() => {
    if (!end.current || !list.hasMore || list.error) return
    const options = { root: end.current.closest('main'), rootMargin: '600px' }
    const observer = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && list.more(), options)
    observer.observe(end.current)
    return () => observer.disconnect()
  }, [list.data, list.loading, list.error])

  return (
    <div class="card" aria-busy={list.loading}>
      <table class="table rows">
        <thead>
          <tr>{head}</tr>
        </thead>
        <tbody onClick={openRow} onKeyDown={onArrow}>
          {children}
        </tbody>
      </table>
      <div ref={end} class="list-end muted">
        <Problem error={list.error} retry={list.more} />
        {!list.error && (list.hasMore ? 'Loading more…' : total)}
      </div>
    </div>
  )
}
