// What the page knows of the server lies in one cache, under these rules:
//
// - An answer belongs to the connection that asked for it, and a change of key empties the cache.
// - A refusal is final, and the view that asked shows it. An outage is waited out: each question is asked
//   again until it is answered, views keep what they have, and the shell says once that the server is away.
// - A write makes every answer stale.
import { McpdError, UnavailableError } from '@mcpd/sdk'
import { QueryClient } from '@tanstack/preact-query'
import { useLayoutEffect, useState } from 'preact/hooks'
import { apiKey } from './key'

const longestPauseMs = 4000

/** A query that ran out of time would only do so again. */
const isOutage = (error: unknown): boolean => error instanceof UnavailableError && error.code !== 'timeout'

/** A store that failed, or a proxy that answered in the server's place, may mend. It is shown, and tried again slowly. */
export const isMishap = (error: unknown): boolean =>
  error instanceof McpdError && error.status !== 0 && (error.code === 'storage_error' || !error.code)

export const cache = new QueryClient({
  defaultOptions: {
    queries: {
      retry: (_, error) => isOutage(error),
      retryDelay: (failures) => Math.min(500 * 2 ** failures, longestPauseMs),
      // The server is often on this machine, where being offline means nothing.
      networkMode: 'always',
      // Sharing copies objects, and lib/exact.ts knows a payload's text by its identity.
      structuralSharing: false,
    },
    mutations: { networkMode: 'always' },
  },
})

apiKey.subscribe(() => cache.clear())

/** Asks again for all that is on screen. Polls are left alone: they miss nothing, and take long to answer. */
export const refresh = (): Promise<void> => cache.invalidateQueries({ predicate: (query) => !query.meta?.isPoll })

function outageNow(): string | undefined {
  const asking = cache.getQueryCache().findAll({ type: 'active', fetchStatus: 'fetching' })
  return asking.find(({ state }) => isOutage(state.fetchFailureReason))?.state.fetchFailureReason?.message
}

/** Why the server is not answering, for as long as it is not. */
export function useOutage(): string | undefined {
  const [outage, setOutage] = useState(outageNow)
  useLayoutEffect(() => cache.getQueryCache().subscribe(() => setOutage(outageNow())), [])
  return outage
}
