import type { ComponentChildren } from 'preact'

/** What stands where there is nothing to show: what happened, and what to do next. */
export function Blank({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <section class="blank">
      <h2>{title}</h2>
      {children}
    </section>
  )
}
