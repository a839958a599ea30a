import { formatTime, shortTime } from '../lib/time'

export function Time({ at }: { at: string }) {
  return (
    <time class="number" dateTime={at} title={formatTime(at, 'full')}>
      {shortTime(at)}
    </time>
  )
}
