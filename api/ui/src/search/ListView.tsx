import { ArrowUp } from 'lucide-preact'
import type { ComponentChildren } from 'preact'
import { useEffect } from 'preact/hooks'
import { fieldOf, Problem, Warning } from '../components/Problem'
import { Progress } from '../components/Progress'
import { Share } from '../components/Share'
import { Highlight } from '../components/Text'
import { copy } from '../components/Toast'
import { change, filtersOf, useAddress } from '../lib/address'
import { plural } from '../lib/format'
import { finderFor } from '../lib/hits'
import { useKeys } from '../lib/keys'
import { useTitle } from '../lib/title'
import { useCapabilities } from '../server/capabilities'
import { api, curl } from '../server/client'
import { download } from './download'
import { FilterBar } from './FilterBar'
import type { Filter } from './filters'
import { Histogram } from './Histogram'
import { useList } from './list'
import { useLive } from './live'
import { NoRows } from './NoRows'
import { Rows } from './Rows'
import { useVisitedRevisions } from './revisions'
import { SearchBox } from './SearchBox'
import type { Source } from './source'
import { WindowPicker } from './WindowPicker'

interface Props<Row> {
  title: string
  placeholder: string
  source: Source<Row>
  filters: Filter[]
  /** What stands beside Share, and what stands under the filters. */
  actions?: ComponentChildren
  children?: ComponentChildren
  head: ComponentChildren
  /** badge says why a row is struck through, and belongs beside its name. */
  cells(row: Row, badge: ComponentChildren): ComponentChildren
}

/** A searchable list of runs, steps or logs. */
export function ListView<Row>({ title, placeholder, source, filters, actions, children, head, cells }: Props<Row>) {
  const { params } = useAddress()
  const { deltaPolling } = useCapabilities()
  const isLive = deltaPolling && !!params.live
  const list = useList(source)
  const live = useLive(source, list, isLive)
  const visited = useVisitedRevisions(source, list)
  const [latest, earlier] = isLive ? [live.data?.revisions, visited] : [visited, live.data?.revisions]
  const shown = new Set(list.rows.map(source.id))
  const waiting = [...(live.data?.waiting.keys() ?? [])].filter((id) => !shown.has(id)).length
  const invalid = fieldOf(list.error)

  const toggleLive = () => change({ live: isLive ? undefined : 'on' })
  useTitle(params.q, title)
  useKeys({ l: deltaPolling ? toggleLive : undefined, '.': list.restart })
  useEffect(() => {
    if (waiting > 0 && list.rows.length === 0 && !list.loading) list.restart()
  }, [waiting])

  const line = (read: Row) => {
    const id = source.id(read)
    const { row = read, gone } = latest?.get(id) ?? earlier?.get(id) ?? {}
    return (
      <tr key={id} class={gone && 'gone'}>
        {cells(row, gone && <span class="badge hue-warning">{gone}</span>)}
      </tr>
    )
  }
  return (
    <div class="page">
      <h1 class="unseen">{title}</h1>
      <div class="row wrap search-line">
        <SearchBox
          label={`Search ${source.noun}s`}
          placeholder={placeholder}
          param="q"
          invalid={invalid}
          onRepeat={list.restart}
        />
        <WindowPicker invalid={invalid === 'from' || invalid === 'to'} />
        {deltaPolling && (
          <button type="button" class="button" aria-pressed={isLive} title="Follow what arrives (l)" onClick={toggleLive}>
            <span class="live-dot" /> Live
          </button>
        )}
      </div>
      <FilterBar filters={filters} invalid={invalid}>
        {actions}
        <Share
          class="button small quiet"
          others={[
            { name: 'Copy as curl', choose: () => copy(curl(api().url(source.operation, { params: filtersOf(params) }))) },
            { name: 'Download as CSV', choose: () => download(source, filtersOf(params), 'csv') },
            { name: 'Download as JSON Lines', choose: () => download(source, filtersOf(params), 'jsonl') },
          ]}
        />
      </FilterBar>
      {children}
      {list.rows.length === 0 && <Progress id="refusal" of={list} />}
      {list.first?.warnings?.map((warning) => (
        <Warning key={warning} text={warning} />
      ))}
      {isLive && <Problem error={live.error} retry={live.reload} />}
      {list.rows.length > 0 ? (
        <>
          <Histogram source={source} version={`${list.first?.askedAt} ${live.data?.cursor}`} />
          <div class="arrivals" aria-live="polite">
            {waiting > 0 && (
              <button type="button" class="button primary" onClick={list.restart}>
                <ArrowUp /> {plural(waiting, `new ${source.noun}`)}
              </button>
            )}
          </div>
          <Highlight.Provider value={finderFor(params.q)}>
            <Rows list={list} total={plural(list.rows.length, source.noun)} head={head}>
              {list.rows.map(line)}
            </Rows>
          </Highlight.Provider>
        </>
      ) : (
        list.first && !list.loading && <NoRows noun={source.noun} miss={list.first.noMatch} />
      )}
    </div>
  )
}
