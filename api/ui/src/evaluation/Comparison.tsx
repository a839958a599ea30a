import type { ComparisonCase, ComparisonMeasure, ComparisonRun } from '@mcpd/sdk'
import { Warning } from '../components/Problem'
import { Progress } from '../components/Progress'
import { LongText } from '../components/Text'
import { href, paramsOf, paths } from '../lib/address'
import { count, dollars, milliseconds, percent, plural, score } from '../lib/format'
import { useRead } from '../server/queries'

const listedCases = 100

const outcomes = {
  worse: ['Worse', 'hue-danger'],
  better: ['Better', 'hue-good'],
  no_clear_change: ['No clear change', ''],
  too_few_to_tell: ['Too few to tell', 'hue-warning'],
}

function describe(measure: string): [label: string, format: (value: number) => string] {
  const [, kind, scorer] = measure.match(/^(score|unscored):(.*)/s) ?? []
  if (scorer) return kind === 'score' ? [scorer, score] : [`Not scored by ${scorer}`, percent]
  if (measure === 'duration') return ['Duration', milliseconds]
  return measure === 'cost' ? ['Cost a run', dollars] : ['Failed', percent]
}

/** Two sets of runs, each named by a query string: their measures, and then their cases, the worst first. */
export function Comparison({ baseline, candidate }: { baseline?: string; candidate: string }) {
  const read = useRead(['comparison', baseline, candidate], (api, call) =>
    api.compare({ baseline, candidate, limit: listedCases }, call),
  )
  if (!read.data || read.error) return <Progress of={read} />

  const { isRegression, baselineRuns, candidateRuns, pairs, measures, cases, warnings } = read.data
  const runs = (filter: string, n: number) => (
    <a class="link" href={href(paths.runs, paramsOf(filter))}>
      {plural(n, 'run')}
    </a>
  )
  return (
    <section class="stack comparison" aria-label="Comparison" aria-busy={read.loading}>
      <p>
        {isRegression && <b class="danger">It is worse by more than chance. </b>}
        {runs(candidate, candidateRuns)}
        {baseline && <> against {runs(baseline, baselineRuns)}</>}
        {pairs > 0 && `, compared on the ${plural(pairs, 'case')} that both ran`}.
      </p>
      {warnings?.map((warning) => (
        <Warning key={warning} text={warning} />
      ))}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div class="card sideways" tabIndex={0}>
        <table class="table figure-table number">
          <thead>
            <tr>
              <th>Measure</th>
              <th>Outcome</th>
              <th class="end">Baseline</th>
              <th class="end">Candidate</th>
              <th class="end">The difference lies between</th>
            </tr>
          </thead>
          <tbody>
            {measures.map((measure) => (
              <MeasureRow key={measure.name} measure={measure} />
            ))}
          </tbody>
        </table>
      </div>
      <ol class="stack">
        {cases.map((item) => (
          <CaseCard key={item.candidate.traceId} item={item} />
        ))}
      </ol>
      {cases.length === listedCases && <p class="muted">These are the {count(listedCases)} worst cases.</p>}
    </section>
  )
}

function MeasureRow({
  measure: { name, baseline, candidate, low, high, confidence = 0, outcome },
}: {
  measure: ComparisonMeasure
}) {
  const [label, format] = describe(name)
  const shown = (value?: number) => (value === undefined ? '–' : format(value))
  const signed = (value: number) => (value < 0 ? '−' : '+') + format(Math.abs(value))
  return (
    <tr>
      <th scope="row" class="clip">
        <bdi>{label}</bdi>
      </th>
      <td>{outcome && <span class={`badge ${outcomes[outcome][1]}`}>{outcomes[outcome][0]}</span>}</td>
      <td class="end">{shown(baseline)}</td>
      <td class="end">{shown(candidate)}</td>
      <td class="end">
        {low !== undefined && high !== undefined && (
          <>
            {signed(low)} and {signed(high)} <span class="muted">({percent(confidence)} confidence)</span>
          </>
        )}
      </td>
    </tr>
  )
}

function CaseCard({ item: { caseId, question, baseline, candidate, isWorse, isFailed, isUnscored } }: { item: ComparisonCase }) {
  return (
    <li class="card padded stack">
      <div class="row question-line">
        <b class="prose" dir="auto">
          <LongText text={question || caseId} />
        </b>
        <span class="push" />
        {isWorse && <span class="badge hue-danger">worse</span>}
        {isFailed && <span class="badge hue-danger">failed</span>}
        {isUnscored && <span class="badge hue-warning">not scored</span>}
      </div>
      <div class="side-by-side">
        {baseline && <Answer title="Baseline" run={baseline} />}
        <Answer title="Candidate" run={candidate} />
      </div>
    </li>
  )
}

function Answer({ title, run: { traceId, scores, answer, error } }: { title: string; run: ComparisonRun }) {
  return (
    <div class="stack">
      <div class="row wrap">
        <a class="link hint" href={href(paths.run(traceId))} title="Open the run">
          {title}
        </a>
        {Object.entries(scores).map(([scorer, value]) => (
          <span key={scorer} class={value < 0.5 ? 'badge hue-warning' : 'badge'}>
            <bdi class="clip">{scorer}</bdi> {score(value)}
          </span>
        ))}
      </div>
      <p class={answer ? 'prose' : 'prose danger'} dir="auto">
        <LongText text={answer || error || 'No answer'} />
      </p>
    </div>
  )
}
