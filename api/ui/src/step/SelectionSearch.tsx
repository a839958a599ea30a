import { Search } from 'lucide-preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import { go, href, paths } from '../lib/address'
import { useKeys } from '../lib/keys'

const longestQuote = 1000
const buttonWidth = 170

/** Search matches whole words, so a selection that stops inside one takes the rest of it. */
function wholeWords(range: Range, selected: string): string {
  const before =
    range.startContainer instanceof Text
      ? range.startContainer.data.slice(Math.max(0, range.startOffset - 40), range.startOffset)
      : ''
  const after = range.endContainer instanceof Text ? range.endContainer.data.slice(range.endOffset) : ''
  const spacedWord = '[\\p{sc=Latn}\\p{sc=Cyrl}\\p{sc=Grek}\\p{sc=Arab}\\p{sc=Hebr}\\d]+'
  const leading = (text: string) => text.match(new RegExp(`^${spacedWord}`, 'u'))?.[0] ?? ''
  const trailing = (text: string) => text.match(new RegExp(`${spacedWord}$`, 'u'))?.[0] ?? ''
  return (leading(selected) && trailing(before)) + selected + (trailing(selected) && leading(after))
}

function readSelection() {
  const selection = getSelection()
  const selected = selection?.toString() ?? ''
  if (
    !selection ||
    !selected.trim() ||
    selected.length > longestQuote ||
    !selection.anchorNode?.parentElement?.closest('.step-body')
  )
    return
  const range = selection.getRangeAt(0)
  const { left, bottom } = range.getBoundingClientRect()
  return {
    to: href(paths.runs, { search: wholeWords(range, selected).replace(/\s+/g, ' ').trim() }),
    style: { left: `${Math.min(left, innerWidth - buttonWidth)}px`, top: `${Math.min(bottom + 8, innerHeight - 40)}px` },
  }
}

/** Offers to find every run that holds the text selected in a step. */
export function SelectionSearch() {
  const [offer, setOffer] = useState<ReturnType<typeof readSelection>>()
  useLayoutEffect(() => {
    const stop = new AbortController()
    // Under a pointer that is still selecting, the button would become part of the selection.
    let selecting = false
    for (const type of ['selectionchange', 'scroll', 'pointerdown', 'pointerup', 'pointercancel']) {
      const listener = ({ target }: Event) => {
        if (type.startsWith('pointer')) selecting = type === 'pointerdown' && !(target as Element).closest('.selection-search')
        setOffer(selecting ? undefined : readSelection())
      }
      document.addEventListener(type, listener, { capture: true, signal: stop.signal })
    }
    return () => stop.abort()
  }, [])
  useKeys({ s: offer && (() => go(offer.to)) })
  return offer ? (
    <a
      class="button primary selection-search"
      href={offer.to}
      style={offer.style}
      onMouseDown={(event) => event.preventDefault()}
    >
      <Search /> Find in all runs
    </a>
  ) : null
}
