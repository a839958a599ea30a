import type { AlertState } from '@mcpd/sdk'
import { BellOff, BellRing, CircleAlert } from 'lucide-preact'
import type { Params } from '../lib/address'
import { plural } from '../lib/format'
import { filterNamed, runFilters } from '../search/filters'
import { useCapabilities } from '../server/capabilities'
import { useRead } from '../server/queries'
import { refreshMs } from './views'

const states = {
  ok: ['OK', 'hue-good'],
  resolved: ['Resolved', 'hue-good'],
  firing: ['Firing', 'hue-danger'],
  unknown: ['Cannot tell', 'hue-warning'],
}

export function StateBadge({ state, reason }: { state: AlertState; reason?: string }) {
  const [name, hue] = states[state]
  return (
    <span class={`badge ${hue}`} title={reason}>
      {state === 'firing' && <BellRing />}
      {state === 'unknown' && <BellOff />}
      {name}
    </span>
  )
}

export function FilterBadges({ filter }: { filter: Params }) {
  const offered = runFilters(useCapabilities())
  const parts = Object.entries(filter).filter(([, value]) => value)
  return (
    <span class="row wrap run-labels">
      {parts.length === 0 && <span class="muted">All runs</span>}
      {parts.map(([name, value]) => (
        <span key={name} class="badge" title={value}>
          <span>{filterNamed(name, offered).label}</span>
          <bdi class="clip">{value}</bdi>
        </span>
      ))}
    </span>
  )
}

export const useChannels = () =>
  useRead(['channels'], async (api, call) => (await api.listChannels({}, call)).channels, { every: refreshMs }).data ?? []

export function FailingChannels() {
  return useChannels()
    .filter((channel) => channel.isFailing)
    .map(({ name, format, lastError, waiting }) => (
      <p key={name} class="note hue-danger" role="alert">
        <CircleAlert />
        <span>
          The channel <b>{name}</b> {format ? `is failing: ${lastError}` : 'is no longer in the config file'}.{' '}
          {waiting > 0 && `Waiting for it: ${plural(waiting, 'message')}.`}
        </span>
      </p>
    ))
}
