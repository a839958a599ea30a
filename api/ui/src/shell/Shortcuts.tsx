import { Dialog } from '../components/Dialog'
import { isBound } from '../lib/keys'

/** Keys, what they do, and the key whose binding shows that they work here, if it is not the first of them. */
type Shortcut = [keys: string, meaning: string, sign?: string]

const here: Shortcut[] = [
  ['/', 'Search'],
  ['j k', 'Next and previous row', '.'],
  ['Enter', 'Open the row', '.'],
  ['f', 'Add a filter'],
  ['l', 'Follow live'],
  ['.', 'Show what has arrived'],
  ['j k', 'Next and previous step', 'e'],
  ['← →', 'Fold and unfold', 'e'],
  ['n N', 'Next and previous match'],
  ['e', 'Next failed step'],
  ['J K', 'Next and previous run of the list'],
  ['[ ]', 'Earlier and later run of the session'],
  ['r', 'Raw JSON'],
  ['s', 'Search for the selected text'],
  ['+ -', 'Thumbs up and down'],
  ['v m t o', 'Score, comment, tag, correction'],
  ['a', 'Add to a dataset'],
  ['d', 'Done: review the next run'],
  ['x', 'Skip this run'],
  ['Esc', 'Back to the list', 'Escape'],
  ['c', 'Copy a link to this view'],
]

/** The keys that work in the view that is shown. views are the names of those that the number keys open. */
export function Shortcuts({ views, onClose }: { views: string[]; onClose(): void }) {
  const groups: Record<string, Shortcut[]> = {
    'In this view': here.filter(([keys, , sign = keys.split(' ')[0] ?? '']) => isBound(sign)),
    Anywhere: [...views.map((name, i): Shortcut => [String(i + 1), name]), ['?', 'This list']],
  }
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      {Object.entries(groups).map(
        ([group, shortcuts]) =>
          shortcuts.length > 0 && (
            <section key={group} class="shortcuts stack">
              <h3>{group}</h3>
              {shortcuts.map(([keys, meaning]) => (
                <p key={meaning} class="row">
                  {meaning}
                  <span class="row push">
                    {keys.split(' ').map((key) => (
                      <kbd key={key}>{key}</kbd>
                    ))}
                  </span>
                </p>
              ))}
            </section>
          ),
      )}
    </Dialog>
  )
}
