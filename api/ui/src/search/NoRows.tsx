import type { MatchMiss } from '@mcpd/sdk'
import { Blank } from '../components/Blank'
import { hrefWith, useAddress } from '../lib/address'
import { useCapabilities } from '../server/capabilities'
import { chipsOf } from './FilterBar'
import { FirstRun } from './FirstRun'
import { noWords, textOf } from './words'

const list = new Intl.ListFormat('en')
const quoted = (words: string[]) => list.format(words.map((word) => `“\u2068${word}\u2069”`))

/** Says why a list is empty, and offers the changes that would fill it. */
export function NoRows({ noun, miss }: { noun: string; miss?: MatchMiss }) {
  const { params } = useAddress()
  const { indexLimit } = useCapabilities()
  const chips = Object.keys(chipsOf(params))
  const hasWindow = !!(params.from || params.to)
  if (!textOf(params) && !hasWindow && chips.length === 0) {
    if (noun !== 'log') return <FirstRun />
    return <Blank title="No logs yet">Logs that an OpenTelemetry exporter sends to {location.origin} show here.</Blank>
  }

  const { absentWords = [], apartWords = [], suggestion } = miss ?? {}
  const culprits = [...absentWords, ...apartWords]
  const allTime = { from: undefined, to: undefined }
  const noChips = Object.fromEntries(chips.map((name) => [name, undefined]))
  // The server says which change would find something, where it was asked.
  const ways = [
    hasWindow && (miss?.outsideWindow ?? true) && { name: 'Search all time', changes: allTime },
    chips.length > 0 &&
      (miss?.otherFilters ?? true) && {
        name: 'Remove the filters',
        changes: { ...noChips, ...(miss && !miss.outsideWindow && allTime) },
      },
    suggestion && {
      name: `Search without ${culprits.length > 3 ? 'those words' : quoted(culprits)}`,
      changes: { ...noWords, search: suggestion },
    },
  ].filter((way) => !!way)

  return (
    <div class="card">
      <Blank title={`No ${noun}s match`}>
        {miss?.outsideWindow && <p>There are matches outside this time window.</p>}
        {miss?.otherFilters && !miss.outsideWindow && <p>There are matches that the filters leave out.</p>}
        {absentWords.length > 0 && <p>Nothing here holds {quoted(absentWords)}.</p>}
        {apartWords.length > 0 && <p>No step holds {quoted(apartWords)} together with the other words.</p>}
        {textOf(params) && indexLimit > 0 && (
          <p>This server searches only the first {Math.round(indexLimit / 1024)} KiB of each input and output.</p>
        )}
        <div class="row wrap">
          {ways.map(({ name, changes }, i) => (
            <a key={name} class={i ? 'button' : 'button primary'} href={hrefWith(changes)}>
              <span class="clip">{name}</span>
            </a>
          ))}
          <a class="button" href={hrefWith({ ...allTime, ...noChips, ...noWords })}>
            Clear everything
          </a>
        </div>
      </Blank>
    </div>
  )
}
