import type { Experiment } from '@mcpd/sdk'
import { Blank } from '../components/Blank'
import { Progress } from '../components/Progress'
import { Share } from '../components/Share'
import { Time } from '../components/Time'
import { change, href, hrefWith, paths, queryOf, useAddress } from '../lib/address'
import { count, score } from '../lib/format'
import { useTitle } from '../lib/title'
import { useRead } from '../server/queries'
import { Comparison } from './Comparison'
import { refreshMs } from './DatasetsView'

/** The sets of runs that can be chosen for a side: under each heading, the filter and its values. */
type Sets = [heading: string, filter: string, values: string[]][]

export function ExperimentsView() {
  useTitle('Experiments')
  const { baseline, candidate } = useAddress().params
  const read = useRead(['experiments'], async (api, call) => (await api.listExperiments({}, call)).experiments, {
    every: refreshMs,
  })
  const releases = useRead(['releases'], (api, call) => api.discover({ facet: 'release' }, call)).data?.values ?? []
  const experiments = read.data ?? []
  const sets: Sets = [
    ['Experiments', 'experiment_id', experiments.map(({ experimentId }) => experimentId)],
    ['Releases', 'release', releases.map(({ value }) => value)],
  ]
  return (
    <div class="page narrow">
      <div class="row wrap">
        <h1>Experiments</h1>
        <Share class="button small quiet push" />
      </div>
      <div class="row wrap sides">
        <Side label="Compare" name="candidate" sets={sets} />
        <Side label="with the baseline" name="baseline" sets={sets} />
      </div>
      {candidate && <Comparison baseline={baseline} candidate={candidate} />}
      <Progress of={read} />
      {experiments.length > 0 && <Table experiments={experiments} />}
      {read.data?.length === 0 && !candidate && (
        <div class="card">
          <Blank title="No experiments yet">
            <p>
              Run a program on a dataset with <code>mcpd eval</code>. Two releases can be compared without one.
            </p>
          </Blank>
        </div>
      )}
    </div>
  )
}

/** The address may hold any filter, which is then a choice of its own. */
function Side({ label, name, sets }: { label: string; name: string; sets: Sets }) {
  const chosen = useAddress().params[name] ?? ''
  const isOffered = sets.some(([, filter, values]) => values.some((value) => queryOf({ [filter]: value }) === chosen))
  return (
    <label class="row">
      <span class="number">{label}</span>
      <select class="field" value={chosen} onInput={(event) => change({ [name]: event.currentTarget.value })}>
        <option value="">Choose…</option>
        {chosen && !isOffered && <option value={chosen}>{chosen}</option>}
        {sets.map(([heading, filter, values]) => (
          <optgroup key={filter} label={heading} hidden={values.length === 0}>
            {values.map((value) => (
              <option key={value} value={queryOf({ [filter]: value })}>
                {value}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
    </label>
  )
}

function Table({ experiments }: { experiments: Experiment[] }) {
  const scorers = [...new Set(experiments.flatMap(({ scores }) => Object.keys(scores)))].sort()
  return (
    <section class="card sideways" aria-label="All experiments">
      <table class="table figure-table number">
        <thead>
          <tr>
            <th>Experiment</th>
            <th>Dataset</th>
            <th>Started</th>
            <th class="end">Runs</th>
            <th class="end">Failed</th>
            {scorers.map((scorer) => (
              <th key={scorer} class="end clip">
                <bdi>{scorer}</bdi>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {experiments.map((experiment) => (
            <ExperimentRow key={experiment.experimentId} experiment={experiment} scorers={scorers} />
          ))}
        </tbody>
      </table>
    </section>
  )
}

function ExperimentRow({ experiment, scorers }: { experiment: Experiment; scorers: string[] }) {
  const { experimentId, dataset, startedAt, finishedAt, runCount, errorCount } = experiment
  const filter = { experiment_id: experimentId }
  const scores = new Map(Object.entries(experiment.scores).map(([scorer, mean]) => [scorer, score(mean)]))
  return (
    <tr>
      <th scope="row" class="clip">
        <a class="link" dir="auto" href={hrefWith({ candidate: queryOf(filter) })}>
          {experimentId}
        </a>{' '}
        {startedAt && !finishedAt && <span class="badge hue-accent">unfinished</span>}
      </th>
      <td>
        {dataset && (
          <a class="value" dir="auto" href={href(paths.dataset(dataset))}>
            {dataset}
          </a>
        )}
      </td>
      <td>{startedAt && <Time at={startedAt} />}</td>
      <td class="end">
        <a class="value" href={href(paths.runs, filter)}>
          {count(runCount)}
        </a>
      </td>
      <td class="end">
        {errorCount === 0 ? (
          '–'
        ) : (
          <a class="value danger" href={href(paths.runs, { ...filter, status: 'error' })}>
            {count(errorCount)}
          </a>
        )}
      </td>
      {scorers.map((scorer) => (
        <td key={scorer} class="end">
          {scores.get(scorer) ?? '–'}
        </td>
      ))}
    </tr>
  )
}
