import type { LogRecord, Span } from '@mcpd/sdk'
import { href, paths } from '../lib/address'
import { LogCells } from '../logs/LogCells'

const shownLogs = 200

export function StepLogs({ span, logs }: { span: Span; logs: LogRecord[] }) {
  if (logs.length === 0) return <p class="muted">This step has no logs.</p>
  return (
    <>
      <table class="table rows">
        <tbody>
          {logs.slice(0, shownLogs).map((log) => (
            <tr key={log.logId}>
              <LogCells log={log} />
            </tr>
          ))}
        </tbody>
      </table>
      <a class="link" href={href(paths.logs, { trace_id: span.traceId, order: 'asc' })}>
        {logs.length > shownLogs && `These are the first ${shownLogs}. `}Search all the logs of this run
      </a>
    </>
  )
}
