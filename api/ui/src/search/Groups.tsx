// A search finds rows in three ways, each less strict than the one before. They share one list, under headings, and
// any of them can be chosen alone.
import type { MatchExcerpt, SearchGroup } from '@mcpd/sdk'
import { filtersOf, hrefWith, type Params, useAddress } from '../lib/address'
import { count } from '../lib/format'
import { useRead } from '../server/queries'
import type { List } from './list'
import type { Source } from './source'
import { listFilters, noWords } from './words'

const names = { phrase: 'Word for word', words: 'All the words', like: 'Closest' }

const headings = {
  phrase: 'Word for word',
  words: 'All the words, but not word for word',
  exact: 'A long stretch of it, word for word',
  close: 'Close to it',
  weak: 'Probably not it: only the best that there is',
}

export const headingOf = (match?: MatchExcerpt): keyof typeof headings | undefined =>
  match?.closeness ?? (match?.foundBy === 'like' ? undefined : match?.foundBy)

const atLeast = (n: number, more: boolean) => (n > 0 ? count(n) + (more ? '+' : '') : '')

export function GroupHeading({ kind, groups }: { kind: keyof typeof headings; groups: SearchGroup[] }) {
  const group = groups.find(({ foundBy }) => foundBy === kind)
  // Columns come and go with the window's width, and every list has two.
  return (
    <tr class={`group-heading ${kind}`}>
      <th scope="rowgroup" colSpan={2}>
        {headings[kind]} <span class="muted number">{group && atLeast(group.count, group.more)}</span>
      </th>
    </tr>
  )
}

/** The groups of the address's search. A list that shows only one of them does not say what the others are. */
export function useGroups<Row>(source: Source<Row>, list: List<Row>): SearchGroup[] {
  const { params } = useAddress()
  const isChosen = !!params.search && !listFilters(params).search
  const whole = { ...filtersOf(params), ...noWords, search: params.search, sort: undefined, order: undefined }
  const read = useRead(
    ['groups', source.operation, whole],
    async (api, call) => (await api[source.operation]({ ...whole, ...source.detail }, call)).groups ?? [],
    { when: isChosen },
  )
  return (isChosen ? read.data : undefined) ?? list.first?.groups ?? []
}

export function GroupTabs({ groups }: { groups: SearchGroup[] }) {
  const { params } = useAddress()
  const chosen = groups.find(({ param }) => params[param])
  if (groups.length < 2 && !chosen) return null
  const choose = (changes: Params) => hrefWith({ ...noWords, search: params.search, ...changes })
  return (
    <nav class="tabs group-tabs" aria-label="Ways of matching">
      <a href={choose({})} aria-current={chosen ? undefined : 'page'}>
        Everything
      </a>
      {groups.map((group, i) => {
        // All the words are also there word for word, and a tab counts what it lists.
        const listed = groups.slice(0, i + 1)
        const total = listed.reduce((sum, other) => sum + other.count, 0)
        const unsorted = group.foundBy === 'like' && { sort: undefined, order: undefined, live: undefined }
        return (
          <a
            key={group.param}
            href={choose({ [group.param]: group.value, ...unsorted })}
            aria-current={group === chosen ? 'page' : undefined}
          >
            {names[group.foundBy]}
            {group.foundBy !== 'like' && <b class="number">{atLeast(total, group.more)}</b>}
          </a>
        )
      })}
    </nav>
  )
}
