import { address, type Params } from './address'

export const localZone = Intl.DateTimeFormat().resolvedOptions().timeZone

/** The zone that times are shown in. It is in the address, so that a link shows what its sender saw. */
export const zone = (): string => (address.value.params.tz === 'UTC' ? 'UTC' : localZone)

const styles = {
  month: { year: 'numeric', month: 'short' },
  day: { month: 'short', day: 'numeric' },
  minute: { hour: '2-digit', minute: '2-digit' },
  second: { hour: '2-digit', minute: '2-digit', second: '2-digit' },
  dayMinute: { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' },
  daySecond: { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', second: '2-digit' },
  date: { year: 'numeric', month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' },
  full: {
    year: 'numeric',
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    second: '2-digit',
    fractionalSecondDigits: 3,
    timeZoneName: 'short',
  },
} satisfies Record<string, Intl.DateTimeFormatOptions>

const formats = new Map<string, Intl.DateTimeFormat>()

export function formatTime(at: string | number, style: keyof typeof styles): string {
  const key = style + zone()
  const format = formats.get(key) ?? new Intl.DateTimeFormat('en', { ...styles[style], hourCycle: 'h23', timeZone: zone() })
  formats.set(key, format)
  return format.format(new Date(at))
}

const units = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }

/** Leaves out the year when it cannot be mistaken. */
export function shortTime(at: string): string {
  return formatTime(at, Math.abs(Date.now() - Date.parse(at)) < 300 * units.d ? 'daySecond' : 'date')
}

/** Milliseconds in a width such as 15m, or NaN. */
export function width(text: string): number {
  const [, n, unit] = text.match(/^(\d+)([smhd])$/) ?? []
  return Number(n) * units[unit as keyof typeof units]
}

/** Milliseconds since 1970 of a timestamp or of a relative time such as -1h, or NaN. */
export const resolve = (at: string): number => (at.startsWith('-') ? Date.now() - width(at.slice(1)) : Date.parse(at))

export const timestamp = (ms: number): string => new Date(ms).toISOString().replace('.000', '')

/** Milliseconds between two timestamps, with the fractions of one that Date drops. */
export function between(from: string, to: string): number {
  const fraction = (at: string) => Number(`0.${at.match(/\.\d{3}(\d+)/)?.[1] ?? 0}`)
  return Date.parse(to) - Date.parse(from) + fraction(to) - fraction(from)
}

/** The same window in timestamps, so that a link shows the same rows tomorrow. Only one that moves with the clock gains an end. */
export function pinned({ from, to }: Params): Params {
  const pin = (at?: string) => (at?.startsWith('-') && !Number.isNaN(resolve(at)) ? timestamp(resolve(at)) : at)
  return { from: pin(from), to: pin(to ?? (from?.startsWith('-') ? '-0s' : undefined)) }
}
