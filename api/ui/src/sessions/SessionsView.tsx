import type { Session, SessionList } from '@mcpd/sdk'
import { CircleAlert } from 'lucide-preact'
import { Price, ScoreBadge } from '../components/Badges'
import { Blank } from '../components/Blank'
import { fieldOf, Warning } from '../components/Problem'
import { Progress } from '../components/Progress'
import { Share } from '../components/Share'
import { Time } from '../components/Time'
import { href, hrefWith, paths, useAddress } from '../lib/address'
import { count, milliseconds, plural } from '../lib/format'
import { useKeys } from '../lib/keys'
import { between } from '../lib/time'
import { useTitle } from '../lib/title'
import { FilterBar } from '../search/FilterBar'
import { runFilters } from '../search/filters'
import { Rows } from '../search/Rows'
import { SearchBox } from '../search/SearchBox'
import { SortHeader } from '../search/SortHeader'
import { WindowPicker } from '../search/WindowPicker'
import { setFilters, textOf } from '../search/words'
import { useCapabilities } from '../server/capabilities'
import { usePages } from '../server/queries'

const usualSort = 'last_time'
const emptyPauseMs = 5000

const head = (
  <>
    <SortHeader usual={usualSort} class="col-time">
      Last run
    </SortHeader>
    <th>Session</th>
    <SortHeader usual={usualSort} sort="run_count" class="col-count end">
      Runs
    </SortHeader>
    <th class="col-figure end roomy-only">Over</th>
    <SortHeader usual={usualSort} sort="cost" class="col-figure end wide-only">
      Cost
    </SortHeader>
    <SortHeader usual={usualSort} sort="score" first="asc" class="col-time end wide-only">
      Lowest score
    </SortHeader>
  </>
)

/** The sessions that have a run which the filters select. Their figures cover all their runs. */
export function SessionsView() {
  const { params } = useAddress()
  const filters = setFilters(params)
  const question = { ...filters, sort: params.sort, order: params.order } as object
  const list = usePages<SessionList>(
    ['sessions', question],
    (api, before, call) => api.listSessions({ ...question, cursor: before?.page.nextCursor }, call),
    { every: ([first]) => (first?.sessions.length ? undefined : emptyPauseMs) },
  )
  // A session that gained a run between two pages can come twice.
  const sessions = new Map(list.data?.flatMap((page) => page.sessions).map((session) => [session.sessionId, session]))
  const invalid = fieldOf(list.error)
  useTitle(textOf(params), 'Sessions')
  useKeys({ '.': list.reload })

  return (
    <div class="page">
      <h1 class="unseen">Sessions</h1>
      <div class="row wrap search-line">
        <SearchBox
          param="q"
          label="Search sessions"
          placeholder="Words said in a session"
          invalid={invalid}
          onRepeat={list.reload}
        />
        <WindowPicker invalid={invalid === 'from' || invalid === 'to'} />
      </div>
      <FilterBar filters={runFilters(useCapabilities())} invalid={invalid}>
        <Share class="button small quiet" />
      </FilterBar>
      {sessions.size === 0 && <Progress id="refusal" of={list} />}
      {list.data?.[0]?.warnings?.map((warning) => (
        <Warning key={warning} text={warning} />
      ))}
      {sessions.size > 0 && (
        <Rows list={list} total={plural(sessions.size, 'session')} head={head}>
          {[...sessions].map(([id, session]) => (
            <SessionRow key={id} session={session} />
          ))}
        </Rows>
      )}
      {sessions.size === 0 && list.data && !list.loading && (
        <div class="card">
          <Blank title={Object.keys(filters).length > 0 ? 'No sessions match' : 'No sessions yet'}>
            <p>
              A session is the runs that share a <code>session.id</code> or <code>gen_ai.conversation.id</code>.
            </p>
          </Blank>
        </div>
      )}
    </div>
  )
}

function SessionRow({ session }: { session: Session }) {
  const { sessionId, userId, runCount, matchingRuns, errorCount, lowestScore } = session
  return (
    <tr>
      <td class="muted">
        <Time at={session.lastTime} />
      </td>
      <td>
        <div class="row wrap">
          <a class="row-link clip" dir="auto" href={href(paths.session(sessionId))}>
            {sessionId}
          </a>
          {errorCount > 0 && (
            <span class="badge hue-danger">
              <CircleAlert /> {count(errorCount)} failed
            </span>
          )}
          {userId && (
            <a class="badge plain" href={hrefWith({ user_id: userId })} title="Only this user" tabIndex={-1}>
              <bdi class="clip">{userId}</bdi>
            </a>
          )}
          {matchingRuns < runCount && <span class="muted hint">{plural(matchingRuns, 'matching run')}</span>}
        </div>
      </td>
      <td class="end number">{count(runCount)}</td>
      <td class="end number roomy-only">{runCount > 1 && milliseconds(between(session.startTime, session.lastTime))}</td>
      <td class="end wide-only">
        <Price of={session} />
      </td>
      <td class="end wide-only">{lowestScore !== undefined && <ScoreBadge value={lowestScore} />}</td>
    </tr>
  )
}
