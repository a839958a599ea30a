// A view's queue is its runs without the tag `reviewed`. It lies on the server, and is read again before each run, so
// that what a colleague has done leaves it. The runs themselves open as any other does, under a bar.
import type { CallOptions, Mcpd } from '@mcpd/sdk'
import { Check, ListChecks } from 'lucide-preact'
import { useEffect, useState } from 'preact/hooks'
import { Blank } from '../components/Blank'
import { Problem } from '../components/Problem'
import { Progress } from '../components/Progress'
import { go, href, paths } from '../lib/address'
import { count, plural } from '../lib/format'
import { useKeys } from '../lib/keys'
import { randomName, useReview } from '../run/review'
import { forgetList } from '../search/trail'
import { useRead } from '../server/queries'
import { refreshMs, reviewOf, runsOf } from './views'

/** The runs that this tab has passed over. They stay in the queue for everyone else. */
const skipped = new Set<string>()

async function nextIn(api: Mcpd, view: string, call: CallOptions) {
  let passed = 0
  for await (const { traceId } of api.iterateTraces({ view, reviewed: false }, call)) {
    if (!skipped.has(traceId)) return { traceId, passed }
    passed++
  }
  return { passed }
}

/** Moves on to the queue's next run, or says that there is none. */
export function NextToReview({ view }: { view: string }) {
  const [asking, setAsking] = useState(randomName)
  const read = useRead(['next to review', view, asking], (api, call) => nextIn(api, view, call), { every: refreshMs })
  const next = read.loading ? undefined : read.data
  useEffect(() => {
    forgetList()
    if (next?.traceId) go(href(paths.run(next.traceId), { review: view }), { replace: true })
  }, [next?.traceId])
  const again = () => {
    skipped.clear()
    setAsking(randomName())
  }

  return (
    <div class="page">
      <Progress of={read} />
      {next && !next.traceId && (
        <Blank title={next.passed ? `Only what you skipped is left: ${plural(next.passed, 'run')}` : 'Nothing is left to review'}>
          <div class="row wrap">
            {next.passed > 0 && (
              <button type="button" class="button primary" onClick={again}>
                Go through them
              </button>
            )}
            <a class="button" href={runsOf(view, { reviewed: 'true' })}>
              List the reviewed runs
            </a>
          </div>
        </Blank>
      )}
    </div>
  )
}

export function ReviewBar({ view, traceId }: { view: string; traceId: string }) {
  const { save, error, writing } = useReview(traceId)
  const left = useRead(
    ['left to review', view],
    async (api, call) => (await api.getHistogram({ view, reviewed: false }, call)).total,
    {
      every: refreshMs,
    },
  )
  const finish = async () => !writing && (await save({ isDone: true })) && go(reviewOf(view))
  const skip = () => {
    skipped.add(traceId)
    go(reviewOf(view))
  }
  useKeys({ d: finish, x: skip })

  return (
    <section class="stack review-bar" aria-label="Review">
      <div class="row wrap">
        <ListChecks />
        <span class="clip">
          Reviewing{' '}
          <a class="link" dir="auto" href={href(paths.view(view))}>
            {view}
          </a>
        </span>
        {left.data !== undefined && (
          <a class="value number" href={runsOf(view, { reviewed: 'false' })}>
            <b>{count(left.data)}</b> left
          </a>
        )}
        <span class="row push">
          <span class="hint roomy-only">
            <kbd>+</kbd> <kbd>-</kbd> thumbs&ensp;<kbd>v</kbd> score&ensp;<kbd>m</kbd> comment&ensp;<kbd>t</kbd> tag&ensp;
            <kbd>o</kbd> correction&ensp;
          </span>
          <button type="button" class="button small" title="Skip (x)" onClick={skip}>
            Skip
          </button>
          <button type="button" class="button small primary" title="Save, and go to the next (d)" onClick={finish}>
            <Check /> Done
          </button>
        </span>
      </div>
      <Problem error={error ?? left.error} />
    </section>
  )
}
