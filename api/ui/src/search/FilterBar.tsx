import { ChevronDown, ListFilter, X } from 'lucide-preact'
import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import { MenuItem, Popover } from '../components/Popover'
import { filtersOf, hrefWith, type Params, useAddress, without } from '../lib/address'
import { useKeys } from '../lib/keys'
import { type Filter, removing } from './filters'
import { ValuePicker } from './ValuePicker'

/** The filters that show as chips: all but those with a control of their own. */
export const chipsOf = (params: Params): Params => without(filtersOf(params), 'q', 'from', 'to', 'sort', 'order')

interface Props {
  filters: Filter[]
  /** The parameter that the server refused. */
  invalid?: string
  children?: ComponentChildren
}

export function FilterBar({ filters, invalid, children }: Props) {
  const { params } = useAddress()
  const set = { ...chipsOf(params), ...((invalid === 'sort' || invalid === 'order') && { [invalid]: params[invalid] }) }
  // An address may hold any of the API's filters, or a mistake: each gets a chip, so that none applies unseen.
  const unlisted = Object.keys(set).filter((name) => !filters.some((filter) => filter.name === name))
  const shown = [...filters.filter(({ name, pinned }) => pinned || set[name]), ...unlisted.map((name) => ({ name, label: name }))]
  const others = filters.filter((filter) => !shown.includes(filter) && (!filter.needs || set[filter.needs]))
  useKeys({ f: () => document.querySelector<HTMLElement>('.add-filter')?.click() })

  return (
    <div class="row wrap filters">
      {shown.map((filter) => {
        const value = set[filter.name]
        const face = value ? (
          <>
            {filter.label}
            <bdi class="clip chip-value">{value}</bdi>
          </>
        ) : (
          <>
            {filter.label}
            <ChevronDown />
          </>
        )
        const look = `button small${value ? ' set' : ''}${filter.name === invalid ? ' invalid' : ''}`
        return (
          <span key={filter.name} class="chip">
            <Popover face={face} class={look}>
              {(close) => <ValuePicker filter={filter} close={close} />}
            </Popover>
            {value && (
              <a
                class={`${look} icon`}
                href={hrefWith(removing(filter.name, filters))}
                aria-label={`Remove the filter ${filter.label}`}
              >
                <X />
              </a>
            )}
          </span>
        )
      })}
      {others.length > 0 && (
        <Popover
          class="button small quiet add-filter"
          face={
            <>
              <ListFilter /> Add filter
            </>
          }
        >
          {(close) => <NewFilter filters={others} close={close} />}
        </Popover>
      )}
      <span class="row push">{children}</span>
    </div>
  )
}

function NewFilter({ filters, close }: { filters: Filter[]; close(): void }) {
  const [chosen, setChosen] = useState<Filter>()
  if (chosen) return <ValuePicker filter={chosen} close={close} />
  return (
    <>
      {filters.map((filter) => (
        <MenuItem key={filter.name} onClick={() => setChosen(filter)}>
          {filter.label}
          {filter.name.startsWith('facet.') && <span class="push muted">plugin</span>}
        </MenuItem>
      ))}
    </>
  )
}
