import { Search } from 'lucide-preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { submitting } from '../components/form'
import { change, go, href, paths, useAddress } from '../lib/address'
import { isComposing, moveFocus, useKeys } from '../lib/keys'
import { api } from '../lib/server'

/** A trace id alone, in a traceparent header, or in a link to this page. */
const pastedId = /^(?:00-|\S+\/ui\/runs\/)?([0-9a-f]{32})(?:-([0-9a-f]{16})-[0-9a-f]{2}|\?\S*?\bspan=([0-9a-f]{16})\S*|\?\S*)?$/i

/** Thirty-two hex digits may as well be an order number in a prompt, so only a known run is opened. */
async function runNamedBy(text: string): Promise<string | undefined> {
  const [, traceId, parent, linked] = text.toLowerCase().match(pastedId) ?? []
  if (!traceId) return
  const found = await api()
    .listSpans({ traceId, limit: 1, payloads: false })
    .catch(() => undefined)
  if (found?.spans.length) return href(paths.run(traceId), { span: parent ?? linked })
}

interface Props {
  label: string
  placeholder: string
  invalid: boolean
  /** Enter on an unchanged query asks again. */
  onRepeat(): void
}

export function SearchBox({ label, placeholder, invalid, onRepeat }: Props) {
  const { q = '' } = useAddress().params
  const input = useRef<HTMLInputElement>(null)
  useLayoutEffect(() => {
    if (input.current) input.current.value = q
  }, [q])
  useKeys({ '/': () => input.current?.select() })

  const onSubmit = submitting(async (fields) => {
    const typed = (fields.q ?? '').replace(/\s+/g, ' ').trim()
    const run = await runNamedBy(typed)
    if (run) go(run)
    else if (typed === q) onRepeat()
    else change({ q: typed })
  })
  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event) || (event.key !== 'ArrowDown' && event.key !== 'Escape')) return
    event.preventDefault()
    if (event.key === 'Escape') input.current?.blur()
    else moveFocus('.row-link', 1)
  }

  return (
    <search class="search">
      <form class="row" onSubmit={onSubmit}>
        <Search />
        <input
          ref={input}
          name="q"
          type="search"
          dir="auto"
          autocomplete="off"
          spellcheck={false}
          aria-label={label}
          aria-invalid={invalid}
          aria-describedby={invalid ? 'refusal' : undefined}
          placeholder={placeholder}
          onKeyDown={onKeyDown}
          onInput={(event) => q && event.currentTarget.value === '' && !event.inputType && change({ q: undefined })}
        />
        <kbd class="wide-only">/</kbd>
      </form>
    </search>
  )
}
