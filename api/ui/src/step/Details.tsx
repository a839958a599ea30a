import type { Span } from '@mcpd/sdk'
import { type ComponentChildren, Fragment } from 'preact'
import { Json } from '../components/Json'
import { LongText, Text } from '../components/Text'
import { href, paths } from '../lib/address'
import { membersAsSent, textAsSent } from '../lib/exact'
import { cost, count, milliseconds } from '../lib/format'
import { between, formatTime } from '../lib/time'

function Facts({ title, facts }: { title: string; facts: Record<string, ComponentChildren> | Map<string, ComponentChildren> }) {
  const known = (facts instanceof Map ? [...facts] : Object.entries(facts)).filter(
    ([, value]) => value !== undefined && value !== false,
  )
  if (known.length === 0) return null
  return (
    <section class="stack side">
      <h3>{title}</h3>
      <dl class="facts">
        {known.map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
    </section>
  )
}

const show = (item: unknown) =>
  typeof item === 'string' ? (
    <bdi>
      <LongText text={item} />
    </bdi>
  ) : (
    <Json text={textAsSent(item)} />
  )

/** A sender's own keys and values. */
function Fields({ title, value }: { title: string; value: unknown }) {
  if (value === undefined || value === null) return null
  const entries = membersAsSent(value) ?? [['value', value] as const]
  return <Facts title={title} facts={new Map(entries.map(([name, item]) => [name, show(item)]))} />
}

const deepestKey = 8

/** An object's values, with nested keys joined by dots. */
function flattened(value: unknown, path: string[] = []): [string, unknown][] {
  const members = path.length < deepestKey && membersAsSent(value)
  if (!members || members.length === 0) return [[path.join('.') || 'value', value]]
  return members.flatMap(([name, item]) => flattened(item, [...path, name]))
}

/** Each value that the server can filter by leads to the other runs with it. */
function Metadata({ value, filterable }: { value: unknown; filterable: Map<string, string[]> }) {
  if (value === undefined || value === null) return null
  const linked = (key: string, item: unknown) => {
    const texts = (Array.isArray(item) ? item : [item]).map((one) => (typeof one === 'string' ? one : textAsSent(one)))
    if (texts.length === 0 || !texts.every((text) => filterable.get(key)?.includes(text))) return show(item)
    return (
      <span class="row wrap">
        {texts.map((text) => (
          <a
            key={text}
            class="link"
            dir="auto"
            href={href(paths.runs, { [`meta.${key}`]: text })}
            title="All runs with this value"
          >
            <Text>{text}</Text>
          </a>
        ))}
      </span>
    )
  }
  return <Facts title="Metadata" facts={new Map(flattened(value).map(([key, item]) => [key, linked(key, item)]))} />
}

function usageFacts({ usage, cost: price, isBilled }: Span) {
  const tokens = (n?: number) => (n === undefined ? undefined : count(n))
  const money = (n?: number) => (price && n !== undefined ? cost({ currency: price.currency, totalCost: n }) : undefined)
  const { inputDetails: input, outputDetails: output } = usage ?? {}
  return {
    'Input tokens': tokens(usage?.inputTokens),
    'Read from cache': tokens(input?.cacheRead),
    'Written to cache': tokens(input?.cacheWrite),
    'Written to cache for 5 minutes': tokens(input?.cacheWrite5m),
    'Written to cache for an hour': tokens(input?.cacheWrite1h),
    'Audio in': tokens(input?.audio),
    'Output tokens': tokens(usage?.outputTokens),
    Reasoning: tokens(output?.reasoning),
    'Audio out': tokens(output?.audio),
    'Total tokens': tokens(usage?.totalTokens),
    'Counts read as': usage?.reading,
    'Input cost': money(price?.inputCost),
    'Output cost': money(price?.outputCost),
    'Total cost': price ? cost(price) : usage && 'not priced',
    'Price book': price?.priceBook,
    Billing: usage && !isBilled && 'Not added to the run: the steps below report the same usage.',
  }
}

/** All that is known of a step besides its messages. */
export function Details({ span, metadata = {} }: { span: Span; metadata?: Record<string, string[]> }) {
  const dropped = Object.entries(span.dropped ?? {}).map(([what, n]) => `${n} ${what}`)
  return (
    <>
      <Facts
        title="Step"
        facts={{
          'Span id': <code>{span.spanId}</code>,
          Parent: span.parentSpanId && <code>{span.parentSpanId}</code>,
          Kind: span.kind,
          Status: span.status,
          Started: formatTime(span.startTime, 'full'),
          Ended: span.endTime && formatTime(span.endTime, 'full'),
          Entity: span.entityName,
          Model: span.model,
          'Requested model': span.requestModel,
          Provider: span.provider,
          Service: span.correlation.serviceName,
          Tags: span.tags?.join(', '),
          'Left out before storage': dropped.join(', ') || undefined,
        }}
      />
      <Facts title="Tokens and cost" facts={usageFacts(span)} />
      <Fields title="Model parameters" value={span.modelParameters} />
      <Metadata value={span.metadata} filterable={new Map(Object.entries(metadata))} />
      <Fields title="Attributes" value={span.attributes} />
      {span.events?.map(({ name, time, attributes }, i) => (
        <Fields
          key={i}
          title={`Event ${name}${time ? `, at ${milliseconds(Math.max(0, between(span.startTime, time)))}` : ''}`}
          value={attributes ?? 'no attributes'}
        />
      ))}
      <Facts
        title="Links"
        facts={Object.fromEntries(
          (span.links ?? []).map(({ traceId, spanId, kind }, i) => [
            `${i + 1}. ${kind ?? 'run'}`,
            <a key={i} class="link" href={href(paths.run(traceId), { span: spanId })}>
              {traceId}
            </a>,
          ]),
        )}
      />
      <Fields title="Resource" value={span.resource} />
      <Fields title="Instrumentation" value={span.scope} />
    </>
  )
}
