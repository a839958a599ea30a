import type { Match, MatchExcerpt } from '@mcpd/sdk'
import { Marked } from '../components/Text'
import { type Hit, hitsOf } from '../lib/marks'
import { roleHues } from '../step/Message'

/** Words that follow one another read better under one mark. */
function joined(text: string, hits: Hit[]): Hit[] {
  const stretches: Hit[] = []
  for (const hit of hits) {
    const last = stretches.at(-1)
    if (last && /^[\s,]*$/.test(text.slice(last.end, hit.start))) last.end = hit.end
    else stretches.push(hit)
  }
  return stretches
}

/** Why a row matched: who said the words, in which step, and what stands around them. */
export function Snippet({ match, inStep = true }: { match: Match | MatchExcerpt; inStep?: boolean }) {
  return (
    <>
      <p class="snippet">
        {'field' in match && <Speaker match={match} inStep={inStep} />}
        <bdi>
          <Marked text={match.snippet} hits={joined(match.snippet, hitsOf(match.snippet, match.ranges))} />
        </bdi>
      </p>
      <Differences match={match} />
    </>
  )
}

function Speaker({ match: { role, field, spanName }, inStep }: { match: Match; inStep: boolean }) {
  return (
    <span class={`said ${role ? roleHues[role] : 'hue-muted'}`}>
      <b>{role ?? field}</b>
      {inStep && (
        <>
          {role ? ' in ' : ' of '}
          <bdi>{spanName}</bdi>
        </>
      )}
    </span>
  )
}

const mostDifferences = 6

/** Where what was said departs from what was searched for. A dropped "not" must not go unseen. */
export function Differences({ match: { differences = [] } }: { match: MatchExcerpt }) {
  if (differences.length === 0) return null
  return (
    <p class="row wrap hint muted differences">
      Differs:
      {differences.slice(0, mostDifferences).map(({ typed, said }, i) => (
        <span
          key={i}
          class="badge"
          title={[typed && `You typed “${typed}”.`, said ? `It says “${said}”.` : 'It does not say so.'].join(' ')}
        >
          {typed && (
            <del class="clip" dir="auto">
              {typed}
            </del>
          )}
          {said && (
            <ins class="clip" dir="auto">
              {said}
            </ins>
          )}
        </span>
      ))}
      {differences.length > mostDifferences && `and ${differences.length - mostDifferences} more`}
    </p>
  )
}
