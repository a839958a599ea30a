import { ChevronDown, ListFilter, X } from 'lucide-preact'
import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import { Popover } from '../components/Popover'
import { change, filtersOf, hrefWith, type Params, useAddress, without } from '../lib/address'
import { useKeys } from '../lib/keys'
import { FilterChoice } from './FilterChoice'
import { type Filter, filterNamed, removing } from './filters'
import { ValuePicker } from './ValuePicker'
import { boxedIn } from './words'

/** The filters that show as chips: all but those with a control of their own. */
export const chipsOf = (params: Params, boxed = boxedIn(params)): Params =>
  without(filtersOf(params), ...boxed, 'from', 'to', 'sort', 'order')

interface Props {
  filters: Filter[]
  /** The parameter that the server refused. */
  invalid?: string
  /** The parameters that a search box shows. By default there is one. */
  boxed?: string[]
  children?: ComponentChildren
}

export function FilterBar({ filters, invalid, boxed, children }: Props) {
  const { params } = useAddress()
  const set = { ...chipsOf(params, boxed), ...((invalid === 'sort' || invalid === 'order') && { [invalid]: params[invalid] }) }
  // Whatever the address holds gets a chip, so that nothing applies unseen.
  const names = new Set([
    ...filters.filter(({ name, pinned }) => pinned || set[name]).map(({ name }) => name),
    ...Object.keys(set),
  ])
  const shown = [...names].map((name) => filterNamed(name, filters))
  const ofRuns = filters.some(({ name }) => name === 'session_id')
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
              {(close) => <Value filter={filter} close={close} />}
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
          {(close) => <NewFilter filters={others} withMetadata={ofRuns} close={close} />}
        </Popover>
      )}
      <span class="row push">{children}</span>
    </div>
  )
}

function Value({ filter, close }: { filter: Filter; close(): void }) {
  const choose = (value: string) => {
    close()
    change({ [filter.name]: value })
  }
  return <ValuePicker filter={filter} onChoose={choose} />
}

function NewFilter({ filters, withMetadata, close }: { filters: Filter[]; withMetadata: boolean; close(): void }) {
  const [chosen, setChosen] = useState<Filter>()
  if (chosen) return <Value filter={chosen} close={close} />
  return <FilterChoice filters={filters} withMetadata={withMetadata} onChoose={setChosen} />
}
