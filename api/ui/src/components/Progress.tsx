import { LoaderCircle } from 'lucide-preact'
import type { Read } from '../server/queries'
import { fieldOf, Problem } from './Problem'

/** What a view shows of a read besides its data: the refusal, or that the first answer is on its way. */
export function Progress({ of: { data, error, loading, reload }, id }: { of: Read<unknown>; id?: string }) {
  if (error) return <Problem id={id} error={error} retry={fieldOf(error) ? undefined : reload} />
  if (!loading || data !== undefined) return null
  return (
    <p class="row muted loading" role="status">
      <LoaderCircle /> Loading…
    </p>
  )
}
