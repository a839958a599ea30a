import { Bookmark } from 'lucide-preact'
import { href, paths, useAddress } from '../lib/address'
import { count } from '../lib/format'
import { FailingChannels, StateBadge } from './parts'
import { useViews } from './views'

const mostViews = 8

/** The saved views, above a list or the overview. Those that need a look come first. */
export function ViewStrip() {
  const { path, params } = useAddress()
  const views = useViews().data ?? []
  if (views.length === 0) return null
  const urgency = ({ name, status }: (typeof views)[number]) => Number(status?.state === 'firing') + Number(name === params.view)
  const shown = new Set(views.toSorted((a, b) => urgency(b) - urgency(a)).slice(0, mostViews))
  return (
    <>
      <nav class="row wrap view-strip" aria-label="Saved views">
        {views
          .filter((view) => shown.has(view))
          .map(({ name, runCount, status }) => (
            <a
              key={name}
              class={name === params.view ? 'button small set' : 'button small quiet'}
              href={href(path, { view: name })}
              aria-current={name === params.view}
            >
              <Bookmark />
              <bdi class="clip">{name}</bdi>
              {runCount !== undefined && <span class="muted number">{count(runCount)}</span>}
              {status && status.state !== 'ok' && <StateBadge {...status} />}
            </a>
          ))}
        {views.length > mostViews && (
          <a class="link hint" href={href(paths.views)}>
            All {count(views.length)} views
          </a>
        )}
      </nav>
      {views.some((view) => view.alert) && <FailingChannels />}
    </>
  )
}
