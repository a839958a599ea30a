import type { AgreementDisagreement } from '@mcpd/sdk'
import { Problem } from '../components/Problem'
import { Text } from '../components/Text'
import { Time } from '../components/Time'
import { href, paths } from '../lib/address'
import { count, percent, plural, score } from '../lib/format'
import { useRead } from '../server/queries'

const refreshMs = 30_000

function Row({ run }: { run: AgreementDisagreement }) {
  return (
    <li class="stack">
      <div class="row wrap">
        <a class="link" href={href(paths.run(run.traceId))}>
          <Text>{run.name || run.traceId}</Text>
        </a>
        <Time at={run.startTime} />
        <span class={`badge ${run.peopleGood ? 'hue-danger' : 'hue-good'}`}>
          scorer: <Text>{run.label || score(run.value)}</Text>
        </span>
        <span class={`badge ${run.peopleGood ? 'hue-good' : 'hue-danger'}`}>
          people: {run.peopleGood ? 'good' : 'bad'} (<Text>{run.basis}</Text>)
        </span>
      </div>
      <p class="muted" dir="auto">
        <Text>{run.reason ?? ''}</Text>
      </p>
    </li>
  )
}

/** How often a scorer agrees with people in this project, and the runs on which it does not. */
export function Agreement({ scorer }: { scorer: string }) {
  const { data, error } = useRead(['agreement', scorer], (api, call) => api.getAgreement(scorer, {}, call), { every: refreshMs })
  if (!data) return <Problem error={error} />
  const { compared, rate, kappa, tooLenient, tooStrict, disagreements } = data
  if (rate === undefined) {
    return (
      <p class="muted">
        To see whether <b>{scorer}</b> can be trusted,{' '}
        <a class="link" href={href(paths.runs, { has_score: scorer })}>
          give some of its runs a thumb or a score
        </a>
        .
      </p>
    )
  }
  const differing = tooLenient + tooStrict
  return (
    <div class="stack agreement">
      <p>
        <b>{scorer}</b> agrees with people on <b class="number">{percent(rate)}</b> of {data.isPartial && 'the newest '}
        {plural(compared, 'run')}.{' '}
        {kappa !== undefined && (
          <span class="muted">Kappa is {kappa.toFixed(2)}, where 0 is chance and 1 is full agreement.</span>
        )}
      </p>
      {differing > 0 && (
        <details>
          <summary>
            {plural(differing, 'disagreement')}: too lenient on {count(tooLenient)}, too strict on {count(tooStrict)}
          </summary>
          <ul class="stack">
            {disagreements.map((run) => (
              <Row key={run.traceId} run={run} />
            ))}
          </ul>
          {differing > disagreements.length && <p class="muted">These are the newest {count(disagreements.length)}.</p>}
        </details>
      )}
    </div>
  )
}
