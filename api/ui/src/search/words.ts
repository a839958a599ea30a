// The box writes `search`, which lists answer in groups: word for word, all the words, the closest. Choosing a group
// adds its own parameter to the address, which then counts in place of `search`.
import { filtersOf, type Params, useAddress, without } from '../lib/address'

export const wordParams = ['search', 'phrase', 'q', 'like']

export const noWords: Params = Object.fromEntries(wordParams.map((name) => [name, undefined]))

/** What the box shows. */
export const textOf = ({ search, phrase, q, like }: Params): string => search ?? phrase ?? q ?? like ?? ''

/** The parameters that the box and its groups stand for. An address with other words besides shows those as chips. */
export const boxedIn = (params: Params): string[] =>
  params.search ? wordParams : wordParams.filter((name) => params[name]).slice(0, 1)

/** The filters that a list is asked by. */
export function listFilters(params: Params): Params {
  const filters = filtersOf(params)
  return filters.phrase || filters.q || filters.like ? without(filters, 'search') : filters
}

/** The words alone, as a run or a step is asked by them. */
export const wordsOf = (params: Params): Params =>
  Object.fromEntries(Object.entries(listFilters(params)).filter(([name]) => wordParams.includes(name)))

/** The address as a set of rows, which routes other than lists take too. Of a search, that is the rows with all its words. */
export function setFilters(params: Params): Params {
  const { search, ...filters } = without(listFilters(params), 'sort', 'order')
  return search ? { ...filters, q: search } : filters
}

export const useRunFilter = (): Params => setFilters(useAddress().params)
