import type { ListedLog } from '@mcpd/sdk'
import type { ComponentChildren } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import { Json } from '../components/Json'
import { Highlight, LongText, Marked, Text } from '../components/Text'
import { Time } from '../components/Time'
import { membersAsSent, textAsSent } from '../lib/exact'
import { finderOf } from '../lib/marks'
import { Differences, Snippet } from '../search/Snippet'

const levelHues = { trace: '', debug: '', info: 'hue-accent', warn: 'hue-warning', error: 'hue-danger', fatal: 'hue-danger' }
const lineLength = 400

/** Fields as name=value, without the one that only repeats the message. */
function preview(fields: unknown, message: string): string {
  if (fields === undefined) return ''
  const pairs = membersAsSent(fields)
    ?.filter(([, value]) => value !== message)
    .map(([name, value]) => `${name}=${textAsSent(value)}`)
  return (pairs?.join(' ') ?? textAsSent(fields)).slice(0, lineLength)
}

/** A log line, which opens to show its fields. */
export function LogCells({ log, badge }: { log: ListedLog; badge?: ComponentChildren }) {
  const [open, setOpen] = useState(false)
  const fields = log.fields === undefined ? '' : textAsSent(log.fields)
  const message = log.message || log.eventName || ''
  const { logger, correlation, match } = log
  const find = useMemo(() => finderOf(log.marks), [log])
  const showsMatch = find(message).some((hit) => hit.end <= lineLength)
  return (
    <Highlight.Provider value={find}>
      <td class="col-time muted">
        <Time at={log.timestamp} />
      </td>
      <td class="col-level">
        <span class={`badge ${levelHues[log.level]}`}>{log.level}</span>
      </td>
      <td>
        <button type="button" class="row-link log-line clip" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Marked text={message || '(no message)'} hits={find(message)} to={lineLength} />{' '}
          <span class="muted">
            <Text>{open ? '' : preview(log.fields, message)}</Text>
          </span>
        </button>
        {badge}
        {match && (showsMatch ? <Differences match={match} /> : <Snippet match={match} />)}
        {open && (
          <div class="row-detail stack code">
            <p class="muted">
              {[logger, correlation.serviceName, correlation.environment].filter(Boolean).join(' · ') || 'No logger or service'}
            </p>
            {message.length > lineLength && (
              <pre>
                <LongText text={message} />
              </pre>
            )}
            {fields && <Json text={fields} />}
          </div>
        )}
      </td>
    </Highlight.Provider>
  )
}
