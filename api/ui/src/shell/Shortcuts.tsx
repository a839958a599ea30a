import { Dialog } from '../components/Dialog'

const groups = {
  Anywhere: {
    '1 2 3 4 5': 'Runs, steps, logs, overview, plugins',
    '/': 'Search',
    c: 'Copy a link to this view',
    '?': 'This list',
  },
  'In a list': {
    'j k': 'Next and previous row',
    Enter: 'Open the row',
    f: 'Add a filter',
    l: 'Follow live',
    '.': 'Show what has arrived',
  },
  'In a run': {
    'j k': 'Next and previous step',
    '← →': 'Fold and unfold',
    'n N': 'Next and previous match',
    e: 'Next failed step',
    'J K': 'Next and previous run of the list',
    '[ ]': 'Earlier and later run of the session',
    r: 'Raw JSON',
    s: 'Search for the selected text',
    Esc: 'Back to the list',
  },
}

export function Shortcuts({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      {Object.entries(groups).map(([group, shortcuts]) => (
        <section key={group} class="shortcuts stack">
          <h3>{group}</h3>
          {Object.entries(shortcuts).map(([keys, meaning]) => (
            <p key={keys} class="row">
              {meaning}
              <span class="row push">
                {keys.split(' ').map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </span>
            </p>
          ))}
        </section>
      ))}
    </Dialog>
  )
}
