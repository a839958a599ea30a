import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { submitting } from '../components/form'
import { MenuItem } from '../components/Popover'
import { Problem } from '../components/Problem'
import { address } from '../lib/address'
import { useCapabilities } from '../server/capabilities'
import { useRead } from '../server/queries'
import type { Filter } from './filters'

const fetchedValues = 1000
const shownValues = 100

/** The values of a facet. When there are more than one reply holds, typing asks the server by prefix. */
function useDiscovery(facet: string | undefined, typed: string) {
  const useValues = (prefix: string, when: boolean) =>
    useRead(
      ['values', facet, prefix],
      async (api, call) =>
        (await api.discover({ facet: facet ?? '', prefix, limit: fetchedValues }, call)).values.map(({ value }) => value),
      { when },
    )
  const all = useValues('', !!facet)
  const more = useValues(typed, all.data?.length === fetchedValues)
  return { ...all, values: [...new Set([...(all.data ?? []), ...(more.data ?? [])])] }
}

export function ValuePicker({ filter, onChoose }: { filter: Filter; onChoose(value: string): void }) {
  const [typed, setTyped] = useState('')
  const input = useRef<HTMLInputElement>(null)
  useLayoutEffect(() => input.current?.focus(), [])
  const facet = useCapabilities().discovery ? filter.facet : undefined
  const known = useDiscovery(facet, typed)
  const offered = (filter.values ?? known.values).filter((value) => value.toLowerCase().includes(typed.toLowerCase()))
  const current = address.value.params[filter.name]

  return (
    <>
      <form class="stack" onSubmit={submitting(() => onChoose(typed && offered.length === 1 ? (offered[0] ?? typed) : typed))}>
        <input
          ref={input}
          class="field"
          dir="auto"
          autocomplete="off"
          aria-label={filter.label}
          placeholder={current ?? filter.label}
          onInput={(event) => setTyped(event.currentTarget.value.trim())}
        />
      </form>
      {offered.slice(0, shownValues).map((value) => (
        <MenuItem key={value} current={value === current} onClick={() => onChoose(value)}>
          <bdi class="clip">{value}</bdi>
        </MenuItem>
      ))}
      {offered.length > shownValues && <p class="menu-note muted">Type to see the others.</p>}
      {offered.length === 0 && !known.loading && (
        <p class="menu-note muted">{facet && !typed ? 'No values have been seen yet.' : 'Type a value and press Enter.'}</p>
      )}
      <Problem error={known.error} />
    </>
  )
}
