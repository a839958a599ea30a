import type { ComponentChildren } from 'preact'
import { fieldOf } from '../components/Problem'
import { Progress } from '../components/Progress'
import { Share } from '../components/Share'
import { copy } from '../components/Toast'
import { change, useAddress } from '../lib/address'
import { useKeys } from '../lib/keys'
import { useTitle } from '../lib/title'
import { useCapabilities } from '../server/capabilities'
import { api, curl } from '../server/client'
import { downloads } from './download'
import { FilterBar } from './FilterBar'
import type { Filter } from './filters'
import { useList } from './list'
import { type Columns, Results } from './Results'
import { SearchBox } from './SearchBox'
import type { Source } from './source'
import { WindowPicker } from './WindowPicker'
import { listFilters, textOf } from './words'

interface Props<Row> extends Columns<Row> {
  title: string
  placeholder: string
  source: Source<Row>
  filters: Filter[]
  /** What stands beside Share, and what stands under the filters. */
  actions?: ComponentChildren
  children?: ComponentChildren
}

/** A searchable list of runs, steps or logs. */
export function ListView<Row>({ title, placeholder, source, filters, actions, children, ...columns }: Props<Row>) {
  const { params } = useAddress()
  // The closest rows are a ranking, and nothing can arrive in one.
  const canFollow = useCapabilities().deltaPolling && !params.like
  const isLive = canFollow && !!params.live
  const list = useList(source)
  const invalid = fieldOf(list.error)

  const toggleLive = () => change({ live: isLive ? undefined : 'on' })
  const copyCurl = () => copy(curl(api().url(source.operation, { params: listFilters(params) })))
  useTitle(textOf(params).slice(0, 100), title)
  useKeys({ ...(canFollow && { l: toggleLive }), '.': list.restart })

  return (
    <div class="page">
      <h1 class="unseen">{title}</h1>
      <div class="row wrap search-line">
        <SearchBox
          param="search"
          label={`Search ${source.noun}s`}
          placeholder={placeholder}
          invalid={invalid}
          onRepeat={list.restart}
        />
        <WindowPicker invalid={invalid === 'from' || invalid === 'to'} />
        {canFollow && (
          <button type="button" class="button" aria-pressed={isLive} title="Follow what arrives (l)" onClick={toggleLive}>
            <span class="live-dot" /> Live
          </button>
        )}
      </div>
      <FilterBar filters={filters} invalid={invalid}>
        {actions}
        <Share class="button small quiet" others={[{ name: 'Copy as curl', choose: copyCurl }, ...downloads(source, params)]} />
      </FilterBar>
      {children}
      {list.rows.length === 0 && <Progress id="refusal" of={list} />}
      <Results source={source} list={list} isLive={isLive} {...columns} />
    </div>
  )
}
