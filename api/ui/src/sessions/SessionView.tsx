import { NotFoundError, type Session, type SessionDetail, type Turn } from '@mcpd/sdk'
import { ArrowLeft } from 'lucide-preact'
import { useLayoutEffect } from 'preact/hooks'
import { FeedbackBadge, IncompleteBadge, LowestScore, Price, StatusBadge } from '../components/Badges'
import { KindIcon } from '../components/Kind'
import { NotFound } from '../components/NotFound'
import { Progress } from '../components/Progress'
import { Share } from '../components/Share'
import { Time } from '../components/Time'
import { go, href, paths, useAddress } from '../lib/address'
import { count, duration } from '../lib/format'
import { moveFocus, useKeys } from '../lib/keys'
import { formatTime } from '../lib/time'
import { useTitle } from '../lib/title'
import { forgetList } from '../search/trail'
import { usePages } from '../server/queries'
import { Message } from '../step/Message'

const refreshMs = 10_000
const activeForMs = 30 * 60_000

/** Each read is audited, so only a session that may still be going on is read again unasked. */
const isActive = (page?: SessionDetail) => Date.now() - Date.parse(page?.session.lastTime ?? '') < activeForMs

/** A session as one conversation: each run's question and answer, without the history that it replayed. */
export function SessionView({ id }: { id: string }) {
  const { turn: wanted } = useAddress().params
  const read = usePages<SessionDetail>(
    ['session', id],
    (api, before, call) => api.getSession(id, { cursor: before?.page.nextCursor }, call),
    {
      every: ([first]) => (isActive(first) ? refreshMs : undefined),
    },
  )
  const session = read.data?.[0]?.session
  const turns = read.data?.flatMap((page) => page.turns) ?? []
  const hasWanted = turns.some((turn) => turn.traceId === wanted)
  useTitle(id, 'Sessions')
  useKeys({
    j: () => moveFocus('.row-link', 1),
    k: () => moveFocus('.row-link', -1),
    Escape: () => go(href(paths.sessions)),
  })
  useLayoutEffect(() => {
    if (hasWanted) document.querySelector<HTMLElement>('.turn[aria-current=true] .row-link')?.focus()
    else if (wanted && read.hasMore) read.more()
  }, [wanted, hasWanted, hasWanted || turns.length])

  if (read.error instanceof NotFoundError) {
    return (
      <NotFound what="session" list="sessions">
        <p>It may be in another project, or its runs may have expired or been deleted.</p>
      </NotFound>
    )
  }
  return (
    <div class="page session" aria-busy={read.loading && !!session}>
      {session && <SessionHeader session={session} />}
      <ol class="stack">
        {turns.map((turn) => (
          <TurnCard key={turn.traceId} turn={turn} isWanted={turn.traceId === wanted} />
        ))}
      </ol>
      <Progress of={read} />
      {read.hasMore && (
        <button type="button" class="button" onClick={read.more}>
          Show later turns
        </button>
      )}
    </div>
  )
}

function SessionHeader({ session }: { session: Session }) {
  const { sessionId, userId, runCount } = session
  return (
    <header class="stack">
      <div class="row">
        <a class="button quiet icon back" href={href(paths.sessions)} aria-label="All sessions" title="All sessions (Esc)">
          <ArrowLeft />
        </a>
        <h1 class="clip" dir="auto">
          {sessionId}
        </h1>
        <Share class="button push" />
      </div>
      <div class="row wrap figures number">
        <span>{formatTime(session.startTime, 'date')}</span>
        <a class="value" href={href(paths.runs, { session_id: sessionId, order: 'asc' })}>
          <b>{count(runCount)}</b> {runCount === 1 ? 'run' : 'runs'}
        </a>
        <b>
          <Price of={session} />
        </b>
        {userId && (
          <a class="value clip" href={href(paths.sessions, { user_id: userId })} title="All sessions of this user">
            user <b dir="auto">{userId}</b>
          </a>
        )}
      </div>
    </header>
  )
}

function TurnCard({ turn, isWanted }: { turn: Turn; isWanted: boolean }) {
  const { question, answer } = turn
  return (
    <li class="card padded stack turn" aria-current={isWanted}>
      <div class="row wrap hint">
        <KindIcon kind={turn.kind} status={turn.status} />
        <a class="row-link value clip" dir="auto" href={href(paths.run(turn.traceId))} onClick={forgetList}>
          {turn.name}
        </a>
        <StatusBadge status={turn.status} />
        <IncompleteBadge run={turn} />
        <FeedbackBadge run={turn} />
        <LowestScore run={turn} />
        <span class="row turn-time muted number">
          <span class="wide-only">{duration(turn.durationNs)}&ensp;</span>
          <Time at={turn.startTime} />
        </span>
      </div>
      {question && <Message message={{ role: 'user', parts: [{ type: 'text', text: question }] }} />}
      {answer && <Message message={{ role: 'assistant', parts: [{ type: 'text', text: answer }] }} />}
      {(!answer || turn.isCut) && (
        <p class="muted hint">{answer ? 'This turn goes on: its run has all of it.' : 'No answer was recorded.'}</p>
      )}
    </li>
  )
}
