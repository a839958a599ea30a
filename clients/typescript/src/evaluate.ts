import type { Case, Comparison, ExperimentResultInput, ExperimentTrial, Operations } from './generated.js'
import { stringifyJson } from './wire.js'

export interface EvaluateOptions {
  /** What to call these runs. The same call resumes an experiment that was interrupted. */
  experiment: string
  scorers?: string[]
  /** The experiment to compare with. */
  baseline?: string
  /** Any fall beyond this is a regression, and no smaller one. Without it, chance decides. */
  tolerance?: number
  repeat?: number
  /** How many cases run at once. The default is 4. */
  concurrency?: number
  /** A case fails after this long. The default is two minutes. */
  timeoutMs?: number
  /** Deletes the experiment's earlier runs, and starts afresh. */
  replace?: boolean
}

/**
 * Answers a case, which comes without its expected answer. An answer that is not a string counts as its JSON.
 * Steps that are traced under `traceparent` join the case's run. `signal` aborts when time is up.
 */
export type Program = (given: Case, context: { traceparent: string; signal: AbortSignal }) => unknown

async function attempt(program: Program, trial: ExperimentTrial, timeoutMs: number): Promise<ExperimentResultInput> {
  const { case: given, ...ticket } = trial
  const controller = new AbortController()
  const { signal } = controller
  const timer = setTimeout(() => controller.abort(new Error(`it did not end within ${timeoutMs} ms`)), timeoutMs)
  const timeUp = new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)))
  const startTime = new Date().toISOString()
  const ended = (outcome: object) => ({ ...ticket, startTime, endTime: new Date().toISOString(), ...outcome })
  try {
    const traceparent = `00-${ticket.traceId}-${ticket.spanId}-01`
    const answer = await Promise.race([program(given, { traceparent, signal }), timeUp])
    if (answer === undefined) throw new Error('the program returned nothing')
    return ended({ output: typeof answer === 'string' ? answer : stringifyJson(answer) })
  } catch (error) {
    return ended({ error: String(error) || 'it threw' })
  } finally {
    clearTimeout(timer)
  }
}

async function* trialsOf(api: Operations, experiment: string): AsyncGenerator<ExperimentTrial> {
  let after: string | undefined
  do {
    const batch = await api.getTrials(experiment, { after })
    yield* batch.trials
    after = batch.next
  } while (after)
}

export async function evaluate(
  api: Operations,
  dataset: string,
  options: EvaluateOptions,
  program: Program,
): Promise<Comparison> {
  const { experiment, scorers = [], baseline = '', tolerance, repeat = 1, replace = false } = options
  const { concurrency = 4, timeoutMs = 120_000 } = options
  await api.startExperiment({ experimentId: experiment, dataset, scorers, baseline, repeat, replace })

  // The workers share one generator, so each trial goes to one of them, and an error stops them all.
  const trials = trialsOf(api, experiment)
  const work = async () => {
    for await (const trial of trials) await api.recordResults(experiment, { results: [await attempt(program, trial, timeoutMs)] })
  }
  await Promise.all(Array.from({ length: concurrency }, work))

  let after: string | undefined
  do after = (await api.finishExperiment(experiment, { after })).next
  while (after)

  const runsOf = (id: string) => id && String(new URLSearchParams({ experiment_id: id }))
  return api.compare({ baseline: runsOf(baseline), candidate: runsOf(experiment), scorers, tolerance })
}
