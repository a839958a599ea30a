// A figure and its link come from one filter: the server sends the filter that it counted by, with the window made
// absolute, and with each figure the parameters that narrow it to that figure's runs.
import { href, type Params, paramsOf, paths } from '../lib/address'

/** The address of all the runs that a reply counted. */
export const allRuns = ({ filter = '' }: { filter?: string }, more?: Params): string =>
  href(paths.runs, { ...paramsOf(filter), ...more })

/** The address of the runs behind one of a reply's figures, if some filter lists exactly those. */
export const runsBehind = (reply: { filter?: string }, figure?: { narrow?: string }, more?: Params): string | undefined =>
  figure?.narrow ? allRuns(reply, { ...paramsOf(figure.narrow), ...more }) : undefined

/** It replaces any status that was filtered by, so it is only for a count of failures that is not zero. */
export const failed = { status: 'error' }

export const lowestFirst = { sort: 'score', order: 'asc' }
