import { useLayoutEffect, useRef, useState } from 'preact/hooks'

export interface Request<T> {
  /** While loading, this is still the previous answer, so that a view dims rather than blanks. */
  data?: T
  error?: unknown
  loading: boolean
  /** Asks again without dimming. It lets a request in flight finish first, so that frequent calls cannot starve it. */
  reload(): void
}

/** Loads again whenever key changes, and abandons the request that this overtakes. */
export function useRequest<T>(key: unknown, load: (signal: AbortSignal) => Promise<T>): Request<T> {
  const [round, setRound] = useState(0)
  const [answer, setAnswer] = useState<{ to?: string; data?: T; error?: unknown }>({})
  const flight = useRef<'idle' | 'busy' | 'outdated'>('idle')
  const question = JSON.stringify(key)
  // Before the paint, so that a chain of requests does not wait a frame at each link.
  useLayoutEffect(() => {
    const abandon = new AbortController()
    const settle = (outcome: { data: T } | { error: unknown }) => {
      if (abandon.signal.aborted) return
      setAnswer({ to: question, ...outcome })
      if (flight.current === 'outdated') setRound((n) => n + 1)
      flight.current = 'idle'
    }
    flight.current = 'busy'
    load(abandon.signal).then(
      (data) => settle({ data }),
      (error) => settle({ error }),
    )
    return () => abandon.abort()
  }, [question, round])
  const reload = () => {
    if (flight.current === 'idle') setRound((n) => n + 1)
    else flight.current = 'outdated'
  }
  const loading = answer.to !== question
  return { data: answer.data, error: loading ? undefined : answer.error, loading, reload }
}
