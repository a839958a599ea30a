import type { ComponentChildren } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { isComposing, moveFocus } from '../lib/keys'

interface Props {
  /** The name that assistive technology and the tooltip give, where the button's face is not enough. */
  label?: string
  face: ComponentChildren
  class?: string
  children(close: () => void): ComponentChildren
}

const focusable = 'input, a, button'
const margin = 8

/** A button with a panel under it. The browser closes the panel on Escape or a click elsewhere. */
export function Popover({ label, face, class: look = 'button', children }: Props) {
  const [open, setOpen] = useState(false)
  const button = useRef<HTMLButtonElement>(null)
  const panel = useRef<HTMLDivElement>(null)

  useLayoutEffect(() => {
    if (button.current) button.current.popoverTargetElement = panel.current
    if (!open || !panel.current || !button.current) return
    const { left, bottom } = button.current.getBoundingClientRect()
    Object.assign(panel.current.style, {
      top: `${bottom + 4}px`,
      left: `${Math.max(margin, Math.min(left, innerWidth - panel.current.offsetWidth - margin))}px`,
      maxHeight: `${innerHeight - bottom - 2 * margin}px`,
    })
    moveFocus(focusable, 0, panel.current)
  }, [open])

  const onKeyDown = (event: KeyboardEvent) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (!by || isComposing(event) || (event.target as Element).matches('[type=datetime-local]') || !panel.current) return
    event.preventDefault()
    moveFocus(focusable, by, panel.current)
  }

  return (
    <>
      <button type="button" ref={button} class={look} aria-label={label} title={label} aria-expanded={open}>
        {face}
      </button>
      <div
        ref={panel}
        popover="auto"
        class="popover"
        role="dialog"
        aria-label={label ?? 'Options'}
        onToggle={(event) => setOpen(event.newState === 'open')}
        onKeyDown={onKeyDown}
      >
        {open && children(() => panel.current?.hidePopover())}
      </div>
    </>
  )
}

export function MenuItem(props: { onClick(): void; current?: boolean; children: ComponentChildren }) {
  return (
    <button type="button" class="menu-item" aria-current={props.current} onClick={props.onClick}>
      {props.children}
    </button>
  )
}
