import type { Cost } from '@mcpd/sdk'

// The page is in English, so its numbers are too: "1.250 tokens" beside "$1.25" would mislead.
const whole = new Intl.NumberFormat('en')
const brief = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 })
const threeDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 })
const twoDigits = new Intl.NumberFormat('en', { minimumSignificantDigits: 2, maximumSignificantDigits: 2 })
const cents = new Intl.NumberFormat('en', { minimumFractionDigits: 2, maximumFractionDigits: 2 })

export const count = (n: number): string => whole.format(n)
export const compact = (n: number): string => (n < 10_000 ? count(n) : brief.format(n))
export const decimal = (n: number): string => (Math.abs(n) < 100 ? threeDigits.format(n) : count(Math.round(n)))

/** A score, with as many digits as it takes not to pass for a whole number: 0.9996 is not a perfect 1. */
export function score(n: number): string {
  const rounded = Number(n.toPrecision(3))
  if (Math.abs(n) >= 100 || !Number.isInteger(rounded)) return decimal(n)
  const gap = Math.abs(n - rounded)
  return gap < 1e-12 ? decimal(rounded) : n.toFixed(Math.ceil(-Math.log10(gap)))
}

export const percent = (share: number): string => `${threeDigits.format(share * 100)}%`
export const plural = (n: number, noun: string): string => `${count(n)} ${noun}${n === 1 ? '' : 's'}`

/** Turns an API name such as tool_call into words. */
export const words = (name: string): string => name.replaceAll('_', ' ')

export function milliseconds(ms: number): string {
  if (ms === 0) return '0 ms'
  if (ms < 1) return `${decimal(ms * 1000)} µs`
  if (ms < 999.5) return `${decimal(ms)} ms`
  if (ms < 59_950) return `${decimal(ms / 1000)} s`
  const seconds = Math.round(ms / 1000)
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${seconds % 60}s`
  return `${Math.floor(seconds / 3600)}h ${Math.floor((seconds % 3600) / 60)}m`
}

export const duration = (ns: number | undefined): string => (ns === undefined ? '' : milliseconds(ns / 1e6))

const amount = (n: number): string => (n === 0 || n >= 0.1 ? cents : twoDigits).format(n)

export const dollars = (n: number): string => (n > 0 && n < 0.00001 ? '<$0.00001' : `$${amount(n)}`)

/** A total that leaves out calls without a price is shown as a lower bound. */
export function cost({ totalCost, currency, isPartial }: Pick<Cost, 'totalCost' | 'currency' | 'isPartial'>): string {
  return (isPartial ? '≥ ' : '') + (currency === 'USD' ? dollars(totalCost) : `${amount(totalCost)} ${currency}`)
}
