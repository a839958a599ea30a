import { useEffect } from 'preact/hooks'
import { api, useCapabilities } from '../lib/server'
import { useVisible } from '../lib/visible'

/** Calls back when a step of a run in progress arrives after the given time. */
export function useGrowth(traceId: string, after: string | undefined, onGrowth: () => void): void {
  const { deltaPolling } = useCapabilities()
  const visible = useVisible()
  useEffect(() => {
    if (!after || !deltaPolling || !visible) return
    const stop = new AbortController()
    async function follow() {
      for await (const { spans } of api().follow(
        { signal: 'spans', traceId, payloads: false, since: after, limit: 1000 },
        { signal: stop.signal },
      )) {
        if (spans?.some((span) => span.receivedAt !== after)) onGrowth()
      }
    }
    // Reading the run again shows why the poll failed, if the cause lasts.
    const timer = setTimeout(() => follow().catch(() => stop.signal.aborted || onGrowth()), 1000)
    return () => {
      clearTimeout(timer)
      stop.abort()
    }
  }, [after, visible])
}
