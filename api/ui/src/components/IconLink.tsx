import type { LucideIcon } from 'lucide-preact'

interface Props {
  label: string
  shortcut: string
  icon: LucideIcon
  /** Without it, there is nowhere to go and the link is greyed out. */
  href?: string
}

export function IconLink({ label, shortcut, icon: Icon, href }: Props) {
  const look = 'button quiet icon small'
  return href ? (
    <a class={look} href={href} aria-label={label} title={`${label} (${shortcut})`}>
      <Icon />
    </a>
  ) : (
    <button type="button" class={look} aria-label={label} disabled>
      <Icon />
    </button>
  )
}
