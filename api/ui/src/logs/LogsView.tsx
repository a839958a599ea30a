import type { ListedLog } from '@mcpd/sdk'
import { ArrowUpRight } from 'lucide-preact'
import type { ComponentChildren } from 'preact'
import { logFilters } from '../search/filters'
import { ListView } from '../search/ListView'
import { SortHeader } from '../search/SortHeader'
import { runLink, type Source } from '../search/source'
import { LogCells } from './LogCells'

const linkTo = ({ traceId, spanId }: ListedLog) => (traceId ? runLink(traceId, { span: spanId, tab: 'logs' }, {}) : undefined)

const source: Source<ListedLog> = {
  signal: 'logs',
  noun: 'log',
  operation: 'listLogs',
  detail: {},
  rows: (reply) => reply.logs,
  read: async (_, log) => log, // a log does not change
  id: (log) => log.logId,
  match: (log) => log.match,
  time: (log) => log.timestamp,
  sorts: {},
  removed: (deltas) => deltas.removed ?? [],
  link: linkTo,
}

const head = (
  <>
    <SortHeader class="col-time">Time</SortHeader>
    <th class="col-level">Level</th>
    <th>Message</th>
    <th class="col-icon end">Run</th>
  </>
)

function cells(log: ListedLog, badge: ComponentChildren) {
  const link = linkTo(log)
  return (
    <>
      <LogCells log={log} badge={badge} />
      <td class="col-icon end">
        {link && (
          <a class="button quiet icon small" href={link.href} aria-label="Open run" title="Open run">
            <ArrowUpRight />
          </a>
        )}
      </td>
    </>
  )
}

export function LogsView() {
  return (
    <ListView
      title="Logs"
      placeholder="Search log messages and their fields"
      source={source}
      filters={logFilters}
      head={head}
      cells={cells}
    />
  )
}
