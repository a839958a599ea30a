import type { Span, SpanKind, Status } from '@mcpd/sdk'
import { Bot, Box, Database, Funnel, Gauge, Globe, type LucideIcon, Shield, Sparkles, Workflow, Wrench } from 'lucide-preact'
import { words } from '../lib/format'

const families: [RegExp, LucideIcon, string][] = [
  [/^agent/, Bot, 'blue'],
  [/^model/, Sparkles, 'violet'],
  [/tool_call$/, Wrench, 'amber'],
  [/^(rag|retrieval|memory|graph)/, Database, 'teal'],
  [/^workflow/, Workflow, 'blue'],
  [/^scorer/, Gauge, 'good'],
  [/^guardrail/, Shield, 'good'],
  [/^processor/, Funnel, 'grey'],
  [/^http/, Globe, 'grey'],
]

function family(kind: SpanKind): [LucideIcon, string] {
  const [, icon = Box, hue = 'grey'] = families.find(([pattern]) => pattern.test(kind)) ?? []
  return [icon, hue]
}

/** The class that sets --hue for a step: its kind's colour, or red when it failed. */
export const hueOf = (kind: SpanKind, status?: Status): string => `hue-${status === 'error' ? 'danger' : family(kind)[1]}`

export function KindIcon({ kind, status }: { kind: SpanKind; status?: Status }) {
  const [Icon] = family(kind)
  const label = status === 'error' ? `failed ${words(kind)}` : words(kind)
  return (
    <span class={`kind ${hueOf(kind, status)}`} role="img" aria-label={label} title={label}>
      <Icon />
    </span>
  )
}

/** The tool or agent of a step whose name leaves it out, as in ai.toolCall. */
export function Entity({ span: { name, kind, entityName } }: { span: Span }) {
  return entityName && /tool_call$|^agent/.test(kind) && !name.includes(entityName) ? (
    <span class="entity muted"> {entityName}</span>
  ) : null
}
