import { ArrowDown, ArrowUp } from 'lucide-preact'
import { hrefWith, useAddress } from '../lib/address'

interface Props {
  /** The sort of an address that names none. */
  usual?: string
  /** Without it, the header sorts in the usual way. */
  sort?: string
  /** The order of the first click. */
  first?: 'asc' | 'desc'
  class: string
  children: string
}

export function SortHeader({ usual = 'start_time', sort = usual, first = 'desc', class: look, children }: Props) {
  const { sort: current = usual, order = 'desc', like } = useAddress().params
  if (like) return <th class={look}>{children}</th> // the closest come first
  const active = sort === current
  const next = active ? (order === 'asc' ? 'desc' : 'asc') : first
  const Arrow = order === 'asc' ? ArrowUp : ArrowDown
  return (
    <th class={look} aria-sort={active ? (order === 'asc' ? 'ascending' : 'descending') : undefined}>
      <a class="sort" href={hrefWith({ sort: sort === usual ? undefined : sort, order: next === 'asc' ? next : undefined })}>
        {children}
        {active && <Arrow />}
      </a>
    </th>
  )
}
