import { useLayoutEffect, useRef } from 'preact/hooks'

/** Whether a key belongs to an input method. Safari ends the composition before its last keydown, and says 229. */
export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229

const ownsItsKeys = 'input, textarea, select, dialog, .popover'

const inUse = new Set<{ current: object }>()

/** Whether something on screen listens for a key. */
export const isBound = (key: string): boolean => [...inUse].some((bindings) => key in bindings.current)

/** Binds single keys for as long as the component is shown. They rest while someone is typing. */
export function useKeys(bindings: Record<string, (() => void) | undefined>): void {
  const latest = useRef(bindings)
  latest.current = bindings
  // Before the paint, or a key pressed as the view appears would be lost.
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      const action = latest.current[event.key]
      // AltGr, which types [ and ] on many layouts, arrives as Control and Alt together.
      const chord = event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && event.key.length > 1)
      if (!action || chord || event.defaultPrevented || (event.target as Element).closest(ownsItsKeys)) return
      event.preventDefault()
      action()
    }
    addEventListener('keydown', listener)
    inUse.add(latest)
    return () => {
      removeEventListener('keydown', listener)
      inUse.delete(latest)
    }
  }, [])
}

/** Escape leaves a field and keeps its text, which gives the single keys back. Dialogs close instead. */
export function leaveFieldsOnEscape(): void {
  addEventListener('keydown', (event) => {
    const field = event.target as HTMLElement
    if (event.key !== 'Escape' || isComposing(event) || !field.matches('input, textarea') || field.closest('dialog, .popover'))
      return
    event.preventDefault()
    field.blur()
  })
}

/** Moves focus by some places among the elements that a selector finds. It starts at the first. */
export function moveFocus(selector: string, by: number, within: ParentNode = document): void {
  const all = [...within.querySelectorAll<HTMLElement>(selector)]
  const at = all.indexOf(document.activeElement as HTMLElement)
  all[at < 0 ? 0 : at + by]?.focus()
}
