import { type EvaluateOptions, evaluate, type Program } from './evaluate.js'
import { type Comparison, type Deltas, Operations, type PollDeltasParams } from './generated.js'
import type { CallOptions } from './transport.js'

const randomId = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join('')

/** A client for one mcpd server. */
export class Mcpd extends Operations {
  /**
   * Yields what arrives, from now on unless params has `since` or `cursor`. It ends only by a break,
   * an abort or an error; the last `cursor` that it yielded resumes it with nothing missed.
   */
  async *follow(params: PollDeltasParams = {}, options?: CallOptions): AsyncGenerator<Deltas> {
    const { since = '-0s', wait = '25s', ...filters } = params
    // The first poll does not wait. It turns "now" into a cursor, which a retry cannot move.
    let deltas = await this.pollDeltas(filters.cursor ? filters : { ...filters, since }, options)
    for (;;) {
      const { traces, spans, logs, removed, cursor } = deltas
      if ([traces, spans, logs, removed].some((rows) => rows?.length)) yield deltas
      deltas = await this.pollDeltas({ ...filters, cursor, wait }, options)
    }
  }

  /** Runs a program on each case of a dataset as an experiment, has it scored, and compares it with any baseline. */
  evaluate(dataset: string, options: EvaluateOptions, program: Program): Promise<Comparison> {
    return evaluate(this, dataset, options, program)
  }

  // An id chosen here makes these two safe to retry: a repeat replaces the first.

  override createScore(...[score, ...rest]: Parameters<Operations['createScore']>) {
    return super.createScore({ ...score, scoreId: score.scoreId || randomId() }, ...rest)
  }

  override createFeedback(...[feedback, ...rest]: Parameters<Operations['createFeedback']>) {
    return super.createFeedback({ ...feedback, feedbackId: feedback.feedbackId || randomId() }, ...rest)
  }
}
