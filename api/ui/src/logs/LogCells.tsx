import { type LogRecord, stringifyJson } from '@mcpd/sdk'
import { useState } from 'preact/hooks'
import { Json } from '../components/Json'
import { LongText, Text } from '../components/Text'
import { Time } from '../components/Time'

const levelHues = { trace: '', debug: '', info: 'hue-accent', warn: 'hue-warning', error: 'hue-danger', fatal: 'hue-danger' }
const lineLength = 400

/** A log line, which opens to show its fields. */
export function LogCells({ log }: { log: LogRecord }) {
  const [open, setOpen] = useState(false)
  const fields = log.fields === undefined ? '' : stringifyJson(log.fields)
  const message = log.message || log.eventName || ''
  const { logger, correlation } = log
  return (
    <>
      <td class="col-time muted">
        <Time at={log.timestamp} />
      </td>
      <td class="col-level">
        <span class={`badge ${levelHues[log.level]}`}>{log.level}</span>
      </td>
      <td>
        <button type="button" class="row-link log-line clip" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Text>{message.slice(0, lineLength) || '(no message)'}</Text>{' '}
          <span class="muted">
            <Text>{open ? '' : fields.slice(0, lineLength)}</Text>
          </span>
        </button>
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
    </>
  )
}
