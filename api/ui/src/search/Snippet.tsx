import type { Match } from '@mcpd/sdk'
import { Marked } from '../components/Text'
import { roleHues } from '../step/Message'

/** Why a row matched: who said the words, in which step, and what stands around them. */
export function Snippet({ match, inStep = true }: { match: Match; inStep?: boolean }) {
  const characters = [...match.snippet]
  const offset = (codePoints: number) => characters.slice(0, codePoints).join('').length
  const hits: { start: number; end: number; weight: number }[] = []
  for (const range of match.ranges) {
    const [start, end, last] = [offset(range.start), offset(range.end), hits.at(-1)]
    // Words that follow one another read better under one mark.
    if (last && /^[\s,]*$/.test(match.snippet.slice(last.end, start))) last.end = end
    else hits.push({ start, end, weight: 1 })
  }
  return (
    <p class="snippet">
      <span class={`said ${match.role ? roleHues[match.role] : 'hue-muted'}`}>
        <b>{match.role ?? match.field}</b>
        {inStep && (
          <>
            {match.role ? ' in ' : ' of '}
            <bdi>{match.spanName}</bdi>
          </>
        )}
      </span>
      <bdi>
        <Marked text={match.snippet} hits={hits} />
      </bdi>
    </p>
  )
}
