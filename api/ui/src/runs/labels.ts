import type { Trace } from '@mcpd/sdk'

/** A value that a run carries, and the filter that finds the others with it. */
export interface Label {
  filter: string
  name: string
  value: string
}

/** A key with more values than this says something about steps, not about the run. */
const mostValues = 3

export function labelsOf({ correlation, tags = [], facets = {} }: Trace, metadata: Record<string, string[]> = {}): Label[] {
  const all: [filter: string, name: string, value: string | undefined][] = [
    ['environment', 'environment', correlation.environment],
    ['user_id', 'user', correlation.userId],
    ['session_id', 'session', correlation.sessionId],
    ['thread_id', 'thread', correlation.threadId],
    ['service_name', 'service', correlation.serviceName],
    ['release', 'release', correlation.release],
    ['experiment_id', 'experiment', correlation.experimentId],
  ]
  for (const [facet, values] of Object.entries(facets)) for (const value of values) all.push([`facet.${facet}`, facet, value])
  for (const tag of tags) all.push(['tag', 'tag', tag])
  for (const [key, values] of Object.entries(metadata)) {
    if (values.length <= mostValues) for (const value of values) all.push([`meta.${key}`, key, value])
  }
  return all.flatMap(([filter, name, value]) => (value ? { filter, name, value } : []))
}
