import { Search } from 'lucide-preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { submitting } from '../components/form'
import { go, href, hrefWith, paths, useAddress } from '../lib/address'
import { isComposing, moveFocus, useKeys } from '../lib/keys'
import { api } from '../server/client'
import { noWords, textOf, wordParams } from './words'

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

const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim()

interface Props {
  /** The parameter that it writes. */
  param: 'search' | 'q'
  label: string
  placeholder: string
  /** The parameter that the server refused. */
  invalid?: string
  /** Enter on an unchanged query asks again. */
  onRepeat(): void
}

export function SearchBox({ param, label, placeholder, invalid, onRepeat }: Props) {
  const { params, fromHistory } = useAddress()
  const q = oneLine(textOf(params))
  const isRefused = wordParams.includes(invalid ?? '')
  const searchFor = (text: string) => hrefWith({ ...noWords, [param]: text })
  const input = useRef<HTMLInputElement>(null)
  const typed = () => oneLine(input.current?.value ?? '')
  // The box never shows words that the list was not searched by: choosing a filter takes along what is typed.
  const searched = useRef<string | undefined>(undefined)
  useLayoutEffect(() => {
    if (!input.current) return
    if (q !== searched.current || fromHistory) input.current.value = q
    else if (typed() !== q) go(searchFor(typed()), { replace: true })
    searched.current = q
  }, [params])
  useKeys({ '/': () => input.current?.select() })

  const onSubmit = submitting(async () => {
    const text = typed()
    const run = await runNamedBy(text)
    if (run) go(run)
    else if (text === q) onRepeat()
    else go(searchFor(text))
  })
  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event) || event.key !== 'ArrowDown') return
    event.preventDefault()
    moveFocus('.row-link', 1)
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
          aria-invalid={isRefused}
          aria-describedby={isRefused ? 'refusal' : undefined}
          placeholder={placeholder}
          onKeyDown={onKeyDown}
          onInput={(event) => q && event.currentTarget.value === '' && go(searchFor(''))}
        />
        <kbd class="wide-only">/</kbd>
      </form>
    </search>
  )
}
