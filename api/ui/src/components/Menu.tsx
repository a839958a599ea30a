import type { ComponentChildren } from 'preact'
import { MenuItem, Popover } from './Popover'

export interface Choice {
  name: string
  choose(): void
  current?: boolean
}

/** A button that offers a short list of choices. */
export function Menu({ choices, ...button }: { label: string; face: ComponentChildren; class?: string; choices: Choice[] }) {
  return (
    <Popover {...button}>
      {(close) =>
        choices.map(({ name, choose, current }) => (
          <MenuItem
            key={name}
            current={current}
            onClick={() => {
              close()
              choose()
            }}
          >
            {name}
          </MenuItem>
        ))
      }
    </Popover>
  )
}
