import type { ComponentChildren } from 'preact'
import { href, paths } from '../lib/address'
import { Blank } from './Blank'

interface Props {
  what: string
  list: 'runs' | 'sessions' | 'datasets' | 'views'
  children?: ComponentChildren
}

/** What an address that names nothing shows, with the way back to a list. */
export function NotFound({ what, list, children }: Props) {
  return (
    <Blank title={`There is no such ${what}`}>
      {children}
      <a class="button" href={href(paths[list])}>
        Go to the {list}
      </a>
    </Blank>
  )
}
