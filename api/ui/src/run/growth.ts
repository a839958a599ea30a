import type { Deltas, Trace } from '@mcpd/sdk'
import { useCapabilities } from '../server/capabilities'
import { usePoll } from '../server/queries'

/** A run in progress is waited on. One that has ended is only looked at now and then, which holds no connection. */
const pauseMs = { growing: 1000, complete: 3000 }

/** Calls back when a step of an open run arrives, or the run is deleted. */
export function useGrowth(run: Trace | undefined, onChange: () => void): void {
  const { deltaPolling } = useCapabilities()
  const { traceId, receivedAt, isComplete } = run ?? {}
  usePoll<Deltas>(
    ['growth', traceId, receivedAt],
    async (api, { before, mayWait }, call) => {
      const start = before ? { cursor: before.cursor } : { since: receivedAt }
      const wait = mayWait && !isComplete ? '25s' : undefined
      const deltas = await api.pollDeltas({ ...start, signal: 'spans', traceId, payloads: false, limit: 1000, wait }, call)
      if (deltas.deleted?.includes(traceId ?? '') || deltas.spans?.some((span) => span.receivedAt !== receivedAt)) onChange()
      return { ...deltas, spans: undefined }
    },
    { when: deltaPolling && !!run, every: isComplete ? pauseMs.complete : pauseMs.growing },
  )
}
