import { ArrowDown, ArrowUp } from 'lucide-preact'
import { hrefWith, useAddress } from '../lib/address'

const usualSort = 'start_time'

interface Props {
  /** Without it, the list has only one sort. */
  sort?: string
  /** The order of the first click. */
  first?: 'asc' | 'desc'
  class: string
  children: string
}

export function SortHeader({ sort = usualSort, first = 'desc', class: look, children }: Props) {
  const { sort: current = usualSort, order = 'desc' } = useAddress().params
  const active = sort === current
  const next = active ? (order === 'asc' ? 'desc' : 'asc') : first
  const Arrow = order === 'asc' ? ArrowUp : ArrowDown
  return (
    <th class={look} aria-sort={active ? (order === 'asc' ? 'ascending' : 'descending') : undefined}>
      <a class="sort" href={hrefWith({ sort: sort === usualSort ? undefined : sort, order: next === 'asc' ? next : undefined })}>
        {children}
        {active && <Arrow />}
      </a>
    </th>
  )
}
