import { ArrowUp } from 'lucide-preact'
import type { ComponentChildren } from 'preact'
import { useEffect } from 'preact/hooks'
import { fieldOf, Problem, Warning } from '../components/Problem'
import { Share } from '../components/Share'
import { Highlight } from '../components/Text'
import { copy } from '../components/Toast'
import { change, filtersOf, useAddress } from '../lib/address'
import { plural } from '../lib/format'
import { finderFor } from '../lib/hits'
import { useKeys } from '../lib/keys'
import { api, curl, useCapabilities } from '../lib/server'
import { useTitle } from '../lib/title'
import { useVisible } from '../lib/visible'
import { download } from './download'
import { FilterBar } from './FilterBar'
import type { Filter } from './filters'
import { Histogram } from './Histogram'
import { useList } from './list'
import { useLive } from './live'
import { NoRows } from './NoRows'
import { Rows } from './Rows'
import { SearchBox } from './SearchBox'
import type { Source } from './source'
import { WindowPicker } from './WindowPicker'

interface Props<Row> {
  title: string
  placeholder: string
  source: Source<Row>
  filters: Filter[]
  head: ComponentChildren
  cells(row: Row): ComponentChildren
}

/** A searchable list of runs, steps or logs. */
export function ListView<Row>({ title, placeholder, source, filters, head, cells }: Props<Row>) {
  const { params } = useAddress()
  const { deltaPolling } = useCapabilities()
  const isLive = deltaPolling && !!params.live
  const list = useList(source)
  const live = useLive(source, list, useVisible() && isLive)
  const waiting = live.waiting.size
  const refusal = list.rows.length === 0 ? list.error : undefined
  const invalid = fieldOf(refusal)

  const toggleLive = () => change({ live: isLive ? undefined : 'on' })
  const showArrivals = () => {
    list.reload()
    document.querySelector('main')?.scrollTo(0, 0)
  }
  useTitle(params.q, title)
  useKeys({ l: deltaPolling ? toggleLive : undefined, '.': showArrivals })
  useEffect(() => {
    if (waiting > 0 && list.rows.length === 0) list.reload()
  }, [waiting])

  return (
    <div class="page">
      <h1 class="unseen">{title}</h1>
      <div class="row wrap search-line">
        <SearchBox label={`Search ${source.noun}s`} placeholder={placeholder} invalid={invalid === 'q'} onRepeat={list.reload} />
        <WindowPicker invalid={invalid === 'from' || invalid === 'to'} />
        {deltaPolling && (
          <button type="button" class="button" aria-pressed={isLive} title="Follow what arrives (l)" onClick={toggleLive}>
            <span class="live-dot" /> Live
          </button>
        )}
      </div>
      <FilterBar filters={filters} invalid={invalid}>
        <Share
          class="button small quiet"
          others={[
            { name: 'Copy as curl', choose: () => copy(curl(api().url(source.operation, { params: filtersOf(params) }))) },
            { name: 'Download as CSV', choose: () => download(source, filtersOf(params), 'csv') },
            { name: 'Download as JSON Lines', choose: () => download(source, filtersOf(params), 'jsonl') },
          ]}
        />
      </FilterBar>
      <Problem id="refusal" error={refusal} retry={invalid ? undefined : list.reload} />
      {list.first?.warnings?.map((warning) => (
        <Warning key={warning} text={warning} />
      ))}
      {list.rows.length > 0 ? (
        <>
          <Histogram source={source} version={(list.askedAt ?? 0) + live.changes} />
          <Problem error={live.error} retry={list.reload} />
          <div class="arrivals" aria-live="polite">
            {waiting > 0 && (
              <button type="button" class="button primary" onClick={showArrivals}>
                <ArrowUp /> {plural(waiting, `new ${source.noun}`)}
              </button>
            )}
          </div>
          <Highlight.Provider value={finderFor(params.q)}>
            <Rows list={list} noun={source.noun} head={head}>
              {list.rows.map((row) => (
                <tr key={source.id(row)} class={live.gone.has(source.id(row)) ? 'gone' : undefined}>
                  {cells(row)}
                </tr>
              ))}
            </Rows>
          </Highlight.Provider>
        </>
      ) : (
        list.first && !list.loading && <NoRows noun={source.noun} miss={list.first.noMatch} reload={list.reload} />
      )}
    </div>
  )
}
