import type { ModelSpend, ModelUse as Use } from '@mcpd/sdk'
import { Figure } from '../components/Figure'
import { Time } from '../components/Time'
import { compact, count, dollars } from '../lib/format'

const tokens = ({ inputTokens, outputTokens }: ModelSpend) => compact(inputTokens + outputTokens)

function budget({ allToday, callsPerDay, dollarsPerDay }: Use): string {
  const calls = `${count(allToday.calls)} of ${count(callsPerDay)} calls`
  return dollarsPerDay === undefined ? calls : `${calls} and ${dollars(allToday.dollars ?? 0)} of ${dollars(dollarsPerDay)}`
}

/** What a plugin spends on its model, and why it waits if it does. */
export function ModelUse({ use }: { use: Use }) {
  const { today, total, waiting, lastError, lastErrorAt } = use
  return (
    <>
      {use.model && (
        <>
          <p class="muted">
            It asks <b>{use.name}</b> ({use.model}). Today’s budget is at {budget(use)}.
          </p>
          <div class="figure-row">
            <Figure name="Asked today" value={count(today.calls)} detail={`${count(total.calls)} in all`} />
            <Figure name="Tokens today" value={tokens(today)} detail={`${tokens(total)} in all`} />
            <Figure
              name="Spent today"
              value={today.dollars === undefined ? '–' : dollars(today.dollars)}
              detail={total.dollars === undefined ? 'The model has no price' : `${dollars(total.dollars)} in all`}
            />
          </div>
        </>
      )}
      {waiting && <p class="note hue-warning">It waits, and loses no run, because {waiting}.</p>}
      {lastErrorAt && lastError !== waiting && (
        <p class="muted">
          Last trouble, <Time at={lastErrorAt} />: {lastError}.
        </p>
      )}
    </>
  )
}
