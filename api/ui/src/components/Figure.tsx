interface Props {
  name: string
  value: string
  detail?: string
  bad?: boolean
  /** Where the rows behind the figure are. */
  href?: string
}

export function Figure({ name, value, detail, bad, href }: Props) {
  const Tag = href ? 'a' : 'div'
  return (
    <Tag class="figure" href={href}>
      <span class="muted">{name}</span>
      <b class={bad ? 'number danger' : 'number'}>{value}</b>
      {detail && <span class="muted">{detail}</span>}
    </Tag>
  )
}
