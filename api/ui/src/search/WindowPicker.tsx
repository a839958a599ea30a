import { ChevronDown, Clock } from 'lucide-preact'
import { submitting } from '../components/form'
import { MenuItem, Popover } from '../components/Popover'
import { change, type Params, useAddress } from '../lib/address'
import { formatTime, localZone, resolve, timestamp, width, zone } from '../lib/time'

const presets: Record<string, string> = {
  '-15m': 'Last 15 minutes',
  '-1h': 'Last hour',
  '-24h': 'Last 24 hours',
  '-7d': 'Last 7 days',
  '-30d': 'Last 30 days',
}

function describe({ from, to }: Params): string {
  const seconds = [from, to].some((at) => at && !at.startsWith('-') && resolve(at) % 60_000)
  const show = (at: string) => (Number.isNaN(resolve(at)) ? at : formatTime(resolve(at), seconds ? 'daySecond' : 'dayMinute'))
  if (from && to) return `${show(from)} – ${show(to)}`
  if (from) return presets[from] ?? `Since ${show(from)}`
  return to ? `Before ${show(to)}` : 'All time'
}

/** A datetime-local field holds a wall-clock time without a zone. */
function toField(at?: string): string {
  const ms = at ? resolve(at) : Number.NaN
  if (Number.isNaN(ms)) return ''
  return timestamp(ms - (zone() === 'UTC' ? 0 : new Date(ms).getTimezoneOffset() * 60_000)).slice(0, 19)
}

const fromField = (text?: string) => text && timestamp(Date.parse(zone() === 'UTC' ? `${text}Z` : text))

/** fallback is the view's window when the address gives no start: it counts back from the end. Without one, it is all time. */
export function WindowPicker({ invalid, fallback }: { invalid: boolean; fallback?: string }) {
  const { params } = useAddress()
  const { to, tz } = params
  const from = params.from ?? (fallback && (to ? timestamp((resolve(to) || 0) - width(fallback.slice(1))) : fallback))
  const face = (
    <>
      <Clock />
      <span class="clip">{describe({ from, to })}</span>
      <span class="muted wide-only">{formatTime(Date.now(), 'full').split(' ').at(-1)}</span>
      <ChevronDown />
    </>
  )
  return (
    <Popover
      label={`Time window: ${describe({ from, to })}`}
      face={face}
      class={invalid ? 'button window invalid' : 'button window'}
    >
      {(close) => {
        const choose = (changes: Params) => {
          close()
          change(changes)
        }
        return (
          <>
            {Object.entries({ ...presets, ...(!fallback && { '': 'All time' }) }).map(([start, name]) => (
              <MenuItem
                key={start}
                current={start === (from ?? '') && !to}
                onClick={() => choose({ from: start, to: undefined })}
              >
                {name}
              </MenuItem>
            ))}
            <hr />
            <form
              class="stack"
              onSubmit={submitting((fields) => choose({ from: fromField(fields.from), to: fromField(fields.to) }))}
            >
              <label>
                From
                <input
                  class="field"
                  type="datetime-local"
                  step="1"
                  name="from"
                  max="9999-12-31T00:00"
                  defaultValue={toField(from)}
                />
              </label>
              <label>
                To
                <input class="field" type="datetime-local" step="1" name="to" max="9999-12-31T00:00" defaultValue={toField(to)} />
              </label>
              <button type="submit" class="button">
                Apply
              </button>
            </form>
            <hr />
            <p class="menu-note muted">Times are in {zone()}.</p>
            {localZone !== 'UTC' && (
              <MenuItem onClick={() => choose({ tz: tz ? undefined : 'UTC' })}>Show them in {tz ? localZone : 'UTC'}</MenuItem>
            )}
          </>
        )
      }}
    </Popover>
  )
}
