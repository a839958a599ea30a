import type { ListTracesParams, Trace } from '@mcpd/sdk'
import { KindIcon } from '../components/Kind'
import { Problem } from '../components/Problem'
import { Text } from '../components/Text'
import { Time } from '../components/Time'
import { go, href, paths } from '../lib/address'
import { useKeys } from '../lib/keys'
import { useRequest } from '../lib/request'
import { api } from '../lib/server'
import { runLink } from '../search/source'

const eachWay = 5

/** The runs just before and after this one, oldest first, however long the session is. */
async function neighbours(run: Trace, filter: ListTracesParams, signal: AbortSignal): Promise<Trace[]> {
  const [earlier, later] = await Promise.all([
    api().listTraces({ ...filter, preview: true, to: run.startTime, limit: eachWay }, { signal }),
    api().listTraces({ ...filter, preview: true, from: run.startTime, order: 'asc', limit: eachWay + 1 }, { signal }),
  ])
  return [...earlier.traces.toReversed(), ...later.traces]
}

/** The run's place in its session or thread, and the way on to its user's other runs. */
export function Session({ run }: { run: Trace }) {
  const { sessionId, threadId, userId } = run.correlation
  const filter = sessionId ? { session_id: sessionId } : threadId ? { thread_id: threadId } : undefined
  const {
    data: turns = [],
    error,
    reload,
  } = useRequest(filter, async (signal) => (filter ? neighbours(run, sessionId ? { sessionId } : { threadId }, signal) : []))
  const at = turns.findIndex((turn) => turn.traceId === run.traceId)
  const open = (turn?: Trace) => turn && (() => go(runLink(turn.traceId, {}).href))
  useKeys({ '[': open(turns[at - 1]), ']': open(turns[at + 1]) })
  if (!filter && !userId) return null

  return (
    <section class="stack" aria-label="Session">
      <div class="row wrap session-head">
        <h2 class="minor">{filter ? 'Session' : 'User'}</h2>
        <span class="push" />
        {filter && (
          <a class="link" href={href(paths.runs, { ...filter, order: 'asc' })}>
            Whole session
          </a>
        )}
        {userId && (
          <a class="link" href={href(paths.runs, { user_id: userId })}>
            All runs of this user
          </a>
        )}
      </div>
      <Problem error={error} retry={reload} />
      <ol class="turns">
        {turns.map((turn, i) => (
          <li key={turn.traceId}>
            <a class="row" href={runLink(turn.traceId, {}).href} aria-current={i === at ? 'page' : undefined}>
              <KindIcon kind={turn.kind} status={turn.status} />
              <bdi class="clip filling">
                <Text>{turn.inputPreview ?? turn.name}</Text>
              </bdi>
              <Time at={turn.startTime} />
            </a>
          </li>
        ))}
      </ol>
    </section>
  )
}
