import { useState } from 'preact/hooks'
import { MenuItem } from '../components/Popover'
import { type Filter, filterNamed } from './filters'
import { ValuePicker } from './ValuePicker'

const metadataKeys: Filter = { name: 'meta_key', label: 'Metadata key', facet: 'meta_key' }

interface Props {
  filters: Filter[]
  /** Any key of the runs' metadata can be chosen too. */
  withMetadata?: boolean
  onChoose(filter: Filter): void
}

/** The items of a menu that chooses what to filter or group by. */
export function FilterChoice({ filters, withMetadata, onChoose }: Props) {
  const [choosingKey, setChoosingKey] = useState(false)
  if (choosingKey)
    return <ValuePicker filter={metadataKeys} onChoose={(key) => key && onChoose(filterNamed(`meta.${key}`, []))} />
  return (
    <>
      {withMetadata && <MenuItem onClick={() => setChoosingKey(true)}>Metadata…</MenuItem>}
      {filters.map((filter) => (
        <MenuItem key={filter.name} onClick={() => onChoose(filter)}>
          {filter.label}
          {filter.name.startsWith('facet.') && <span class="push muted">plugin</span>}
        </MenuItem>
      ))}
    </>
  )
}
