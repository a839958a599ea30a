import type { AnalyticsGroup, CallOptions, Mcpd } from '@mcpd/sdk'
import { ChevronDown } from 'lucide-preact'
import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import { Popover } from '../components/Popover'
import { Warning } from '../components/Problem'
import { Progress } from '../components/Progress'
import { change, type Params, useAddress } from '../lib/address'
import { count, milliseconds, percent, score } from '../lib/format'
import { FilterChoice } from '../search/FilterChoice'
import { facetFilters, filterNamed, runFilters } from '../search/filters'
import { useCapabilities } from '../server/capabilities'
import { useRead } from '../server/queries'
import { failed, lowestFirst, runsBehind } from './links'
import { spent } from './Totals'

/** Of the filters, those that split runs into groups. */
const groupings = /^(name|environment|tag|service_name|release|user_id|feedback_tag|facet\..*)$/

const firstGroups = 10
const mostScorers = 3

async function load(api: Mcpd, filters: Params, groupBy: string, call: CallOptions) {
  const question = { ...filters, groupBy, by: 'run' } as const
  const [summary, scores, disliked] = await Promise.all([
    api.getSummary(question, call),
    api.getScoreSummary(question, call),
    // A filter has one value, so thumbs down cannot be counted within another thumb's runs.
    filters.feedback ? undefined : api.getSummary({ ...question, feedback: 'down' }, call),
  ])
  const scorers = scores.scorers.toSorted((a, b) => a.mean - b.mean).slice(0, mostScorers)
  return { groupBy, summary, scores, scorers, disliked }
}

type Figures = Awaited<ReturnType<typeof load>>

/** How each topic, tenant or release fares. */
export function Breakdown({ filters, refreshMs }: { filters: Params; refreshMs: number }) {
  const capabilities = useCapabilities()
  const { group_by: groupBy = facetFilters(capabilities)[0]?.name ?? 'name' } = useAddress().params
  const read = useRead(['breakdown', filters, groupBy], (api, call) => load(api, filters, groupBy, call), { every: refreshMs })
  const offered = runFilters(capabilities).filter(({ name }) => groupings.test(name))
  const { label } = filterNamed(groupBy, offered)
  const face = (
    <>
      <bdi class="clip">{label}</bdi> <ChevronDown />
    </>
  )
  return (
    <section class="card stack panel wide breakdown" aria-label="Groups">
      <div class="row">
        <h2>By</h2>
        <Popover label={`Group by: ${label}`} class="button small" face={face}>
          {(close) => (
            <FilterChoice
              filters={offered}
              withMetadata
              onChoose={({ name }) => {
                close()
                change({ group_by: name })
              }}
            />
          )}
        </Popover>
      </div>
      <Progress of={read} />
      {read.data && <Table key={read.data.groupBy} figures={read.data} loading={read.loading} />}
    </section>
  )
}

function Table({ figures, loading }: { figures: Figures; loading: boolean }) {
  const [whole, setWhole] = useState(false)
  const { groups = [], warnings } = figures.summary
  return (
    <>
      <div class="sideways" aria-busy={loading}>
        <table class="table figure-table number">
          <thead>
            <tr>
              <th>Value</th>
              <th class="end">Runs</th>
              <th class="end">Failed</th>
              {figures.disliked && <th class="end">Thumbs down</th>}
              <th class="end">Mean duration</th>
              <th class="end">Cost</th>
              {figures.scorers.map(({ scorerId }) => (
                <th key={scorerId} class="end clip" title={`The mean of ${scorerId}`}>
                  <bdi>{scorerId}</bdi>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {(whole ? groups : groups.slice(0, firstGroups)).map((group) => (
              <GroupRow key={group.key + group.narrow} group={group} figures={figures} />
            ))}
          </tbody>
        </table>
      </div>
      {!whole && groups.length > firstGroups && (
        <button type="button" class="button quiet small" onClick={() => setWhole(true)}>
          Show {count(groups.length - firstGroups)} more
        </button>
      )}
      {whole && warnings?.map((warning) => <Warning key={warning} text={warning} />)}
    </>
  )
}

function GroupRow({ group, figures: { summary, scores, scorers, disliked } }: { group: AnalyticsGroup; figures: Figures }) {
  const inGroup = <Other extends { key: string }>(others?: Other[]) => others?.find(({ key }) => key === group.key)
  const runs = (more?: Params) => runsBehind(summary, group, more)
  const thumbs = inGroup(disliked?.groups)
  const { mean } = group.latency
  return (
    <tr>
      <th scope="row" class="clip" title={group.key}>
        <Linked href={runs()}>
          <bdi>{group.key}</bdi>
        </Linked>
      </th>
      <Cell href={runs()}>{count(group.count)}</Cell>
      <Cell href={runs(failed)}>{group.errorCount > 0 && percent(group.errorCount / group.count)}</Cell>
      {disliked && <Cell href={runsBehind(disliked, thumbs)}>{thumbs && count(thumbs.count)}</Cell>}
      <Cell href={runs({ sort: 'duration' })}>{mean !== undefined && milliseconds(mean)}</Cell>
      <Cell href={runs({ sort: 'cost' })}>{spent(group)}</Cell>
      {scorers.map(({ scorerId, groups }) => {
        const scored = inGroup(groups)
        return (
          <Cell key={scorerId} href={runsBehind(scores, scored, lowestFirst)}>
            {scored && score(scored.mean)}
          </Cell>
        )
      })}
    </tr>
  )
}

interface CellProps {
  href?: string
  children: ComponentChildren
}

function Linked({ href, children }: CellProps) {
  return href ? (
    <a class="value" href={href}>
      {children}
    </a>
  ) : (
    children
  )
}

/** Without a figure there is no link either. */
function Cell({ href, children }: CellProps) {
  return <td class="end">{children ? <Linked href={href}>{children}</Linked> : <span class="muted">–</span>}</td>
}
