import { ArrowUp } from 'lucide-preact'
import { type ComponentChildren, Fragment } from 'preact'
import { useEffect } from 'preact/hooks'
import { Problem } from '../components/Problem'
import { useAddress } from '../lib/address'
import { plural } from '../lib/format'
import { GroupHeading, GroupTabs, headingOf, useGroups } from './Groups'
import { ClosestHistogram, Histogram } from './Histogram'
import type { List } from './list'
import { useLive } from './live'
import { NoRows } from './NoRows'
import { Notices } from './Notices'
import { Rows } from './Rows'
import { useVisitedRevisions } from './revisions'
import type { Source } from './source'
import { listFilters, setFilters } from './words'

export interface Columns<Row> {
  head: ComponentChildren
  /** badge says why a row is struck through, and belongs beside its name. */
  cells(row: Row, badge: ComponentChildren): ComponentChildren
}

interface Props<Row> extends Columns<Row> {
  source: Source<Row>
  list: List<Row>
  isLive: boolean
}

/** What a list has found: its rows under their histogram, or why there are none. */
export function Results<Row>({ source, list, isLive, head, cells }: Props<Row>) {
  const { params } = useAddress()
  const { rows, first } = list
  const groups = useGroups(source, list)
  const live = useLive(source, list, isLive)
  const visited = useVisitedRevisions(source, list)
  const [latest, earlier] = isLive ? [live.data?.revisions, visited] : [visited, live.data?.revisions]
  const shown = new Set(rows.map(source.id))
  const waiting = [...(live.data?.waiting.keys() ?? [])].filter((id) => !shown.has(id)).length
  useEffect(() => {
    if (waiting > 0 && rows.length === 0 && !list.loading) list.restart()
  }, [waiting])
  if (!first) return null

  // Rows that match different parts of a letter take turns, so an exact one may stand among the close.
  const kinds = rows
    .map((row) => headingOf(source.match(row)))
    .map((kind, i, all) => (kind === 'exact' && all.lastIndexOf('close', i) >= 0 ? 'close' : kind))
  const likely = rows.filter((_, i) => kinds[i] !== 'weak')
  // Until a group is chosen, the histogram shows the strictest.
  const strictest = listFilters(params).search ? first.groups?.[0] : undefined
  const counted = { ...setFilters(params), ...(strictest && { q: undefined, [strictest.param]: strictest.value }) }

  const line = (read: Row, i: number) => {
    const id = source.id(read)
    const kind = kinds[i]
    const { row = read, gone } = latest?.get(id) ?? earlier?.get(id) ?? {}
    return (
      <Fragment key={id}>
        {kind && kind !== kinds[i - 1] && <GroupHeading kind={kind} groups={groups} />}
        <tr class={gone === 'deleted' ? 'gone deleted' : gone && 'gone'}>
          {cells(row, gone && <span class="badge hue-warning">{gone}</span>)}
        </tr>
      </Fragment>
    )
  }
  return (
    <>
      <Notices reply={first} />
      {isLive && <Problem error={live.error} retry={live.reload} />}
      {likely.length === 0 && !list.loading && <NoRows noun={source.noun} miss={first.noMatch} />}
      <GroupTabs groups={groups} />
      {rows.length > 0 && (
        <>
          {counted.like ? (
            <ClosestHistogram source={source} times={likely.map(source.time)} />
          ) : (
            <Histogram source={source} filters={counted} version={`${first.askedAt} ${live.data?.cursor}`} />
          )}
          <div class="arrivals" aria-live="polite">
            {waiting > 0 && (
              <button type="button" class="button primary" onClick={list.restart}>
                <ArrowUp /> {plural(waiting, `new ${source.noun}`)}
              </button>
            )}
          </div>
          <Rows list={list} total={plural(rows.length, source.noun)} head={head}>
            {rows.map(line)}
          </Rows>
        </>
      )}
    </>
  )
}
