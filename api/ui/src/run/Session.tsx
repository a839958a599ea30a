import type { CallOptions, Mcpd, Trace } from '@mcpd/sdk'
import { KindIcon } from '../components/Kind'
import { Problem } from '../components/Problem'
import { Text } from '../components/Text'
import { Time } from '../components/Time'
import { go, href, type Params, paths } from '../lib/address'
import { useKeys } from '../lib/keys'
import { runLink } from '../search/source'
import { useRead } from '../server/queries'

const eachWay = 5

/** How far the keys can run ahead of the server. */
const readEachWay = 20

/** The runs before and after this one, oldest first, however long the session is and however many started together. */
async function neighbours(api: Mcpd, run: Trace, filter: Params, call: CallOptions): Promise<Trace[]> {
  const query = { ...filter, preview: true, limit: readEachWay + 1 }
  const earlier = await api.listTraces({ ...query, to: run.startTime }, call)
  const turns = earlier.traces.toReversed()
  let later = 0
  for await (const turn of api.iterateTraces({ ...query, from: run.startTime, order: 'asc' }, call)) {
    turns.push(turn)
    if (turn.startTime !== run.startTime) later++
    if (later === readEachWay) break
  }
  return turns
}

/** The run's place in its session or thread, and the way on to its user's other runs. */
export function Session({ run, wanted }: { run: Trace; wanted: string }) {
  const { sessionId, threadId, userId } = run.correlation
  const filter = sessionId ? { session_id: sessionId } : threadId ? { thread_id: threadId } : undefined
  const read = useRead(['neighbours', filter, run.startTime], (api, call) => neighbours(api, run, filter ?? {}, call), {
    when: !!filter,
  })
  const all = read.data ?? []
  const at = all.findIndex((turn) => turn.traceId === wanted)
  const turns = at < 0 ? [] : all.slice(Math.max(0, at - eachWay), at + eachWay + 1)
  const open = (turn?: Trace) => turn && (() => go(runLink(turn.traceId, {}).href))
  useKeys({ '[': open(all[at - 1]), ']': open(at < 0 ? undefined : all[at + 1]) })
  if (!filter && !userId) return null

  return (
    <section class="stack" aria-label="Session">
      <div class="row wrap session-head">
        <h2 class="minor">{filter ? 'Session' : 'User'}</h2>
        <span class="push" />
        {filter && (
          <a
            class="link"
            href={
              sessionId ? href(paths.session(sessionId), { turn: run.traceId }) : href(paths.runs, { ...filter, order: 'asc' })
            }
          >
            Whole session
          </a>
        )}
        {userId && (
          <a class="link" href={href(paths.runs, { user_id: userId })}>
            All runs of this user
          </a>
        )}
      </div>
      <Problem error={read.error} retry={read.reload} />
      <ol class="turns">
        {turns.map((turn) => (
          <li key={turn.traceId}>
            <a class="row" href={runLink(turn.traceId, {}).href} aria-current={turn.traceId === wanted ? 'page' : undefined}>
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
