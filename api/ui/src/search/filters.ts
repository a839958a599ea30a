import { type Capabilities, logLevelValues, spanKindValues, statusValues } from '@mcpd/sdk'
import type { Params } from '../lib/address'

export interface Filter {
  /** The API's name for it. */
  name: string
  label: string
  /** Its values are these, or those that discovery lists for this facet, or else whatever is typed. */
  values?: readonly string[]
  facet?: string
  /** It has a button of its own even when it is not set. */
  pinned?: boolean
  /** It means nothing without this other filter. */
  needs?: string
}

const discovered = (name: string, label: string, facet = name): Filter => ({ name, label, facet })

const status = { name: 'status', label: 'Status', values: statusValues, pinned: true }
const kind = { name: 'kind', label: 'Kind', values: spanKindValues }
const model = { ...discovered('model', 'Model'), pinned: true }
const slower = { name: 'min_duration_ms', label: 'Duration at least (ms)' }
const traceId = { name: 'trace_id', label: 'Trace id' }
const costlier = { name: 'min_cost', label: 'Cost at least ($)' }
const provider = discovered('provider', 'Provider')
const entity = discovered('entity_name', 'Agent or tool')

export function facetFilters({ customFacets, plugins }: Capabilities): Filter[] {
  const facets = customFacets ? [...new Set(plugins.flatMap((plugin) => plugin.facets))] : []
  return facets.map((facet) => discovered(`facet.${facet}`, facet))
}

export function runFilters(capabilities: Capabilities): Filter[] {
  return [
    status,
    { ...discovered('environment', 'Environment'), pinned: true },
    model,
    { name: 'feedback', label: 'Thumbs', values: ['up', 'down', 'none'], pinned: true },
    ...facetFilters(capabilities),
    discovered('name', 'Name'),
    discovered('tag', 'Tag'),
    discovered('service_name', 'Service'),
    discovered('release', 'Release'),
    provider,
    entity,
    kind,
    { name: 'user_id', label: 'User' },
    { name: 'session_id', label: 'Session' },
    { name: 'mentions', label: 'Mentions the address' },
    slower,
    costlier,
    { name: 'min_tokens', label: 'Tokens at least' },
    discovered('has_score', 'Scorer', 'scorer_id'),
    { name: 'score_below', label: 'Score below', needs: 'has_score' },
    { name: 'score_above', label: 'Score above', needs: 'has_score' },
    discovered('feedback_tag', 'Feedback tag'),
    { name: 'has_feedback', label: 'Has feedback', values: ['true', 'false'] },
  ]
}

export const stepFilters: Filter[] = [
  { ...kind, pinned: true },
  status,
  model,
  { name: 'name', label: 'Name' },
  provider,
  entity,
  slower,
  costlier,
  traceId,
]

export const logFilters: Filter[] = [{ name: 'level', label: 'Level at least', values: logLevelValues, pinned: true }, traceId]

/** The labels of filters that links set and no menu offers. */
const linkedLabels = new Map([
  ['q', 'All the words'],
  ['phrase', 'Word for word'],
  ['billed_model', 'Billed for'],
  ['root_service', 'Started by the service'],
  ['view', 'View'],
  ['reviewed', 'Reviewed'],
  ['arrived_from', 'Arrived from'],
  ['arrived_to', 'Arrived before'],
  ['from', 'From'],
  ['to', 'Before'],
  ['missing', 'Without'],
])

/** An address may hold any of the API's filters, or a mistake. */
export function filterNamed(name: string, offered: Filter[]): Filter {
  const metadataKey = name.match(/^meta\.(.+)/s)?.[1]
  if (metadataKey) return discovered(name, metadataKey)
  return offered.find((filter) => filter.name === name) ?? { name, label: linkedLabels.get(name) ?? name }
}

/** The change that removes a filter, and those that need it. */
export const removing = (name: string, filters: Filter[]): Params =>
  Object.fromEntries(
    [name, ...filters.filter((other) => other.needs === name).map((other) => other.name)].map((gone) => [gone, undefined]),
  )
