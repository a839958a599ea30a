import { Store, useStore } from './store'

const drafts = new Store<Record<string, string>>({})

/**
 * Typed text that outlives its field, so that an outage, a change of key or a look at another run does not
 * lose it. It stays in the tab's memory. The name says what it is about, such as `note ${traceId}`.
 */
export function useDraft(name: string): [text: string, setText: (text: string) => void] {
  const setText = (text: string) => {
    drafts.value = { ...drafts.value, [name]: text }
  }
  return [useStore(drafts)[name] ?? '', setText]
}
