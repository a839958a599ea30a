import { Store } from '../lib/store'

const keyName = 'mcpd.key'

const storedKey = (): string => sessionStorage.getItem(keyName) ?? localStorage.getItem(keyName) ?? ''

export const apiKey = new Store(storedKey())

/** Whether the key dialog is open. */
export const askingForKey = new Store(false)

export function askForKey(): void {
  askingForKey.value = true
}

/** A key lasts as long as the tab, unless it is to be remembered. An empty one forgets it. */
export function setKey(key: string, remember: boolean): void {
  sessionStorage.removeItem(keyName)
  localStorage.removeItem(keyName)
  const storage = remember ? localStorage : sessionStorage
  if (key) storage.setItem(keyName, key)
  apiKey.value = key
}

/** Follows what other tabs do to the remembered key, also while this one lay frozen in the browser's history. */
export function followKey(): void {
  for (const event of ['storage', 'pageshow']) {
    addEventListener(event, () => {
      if (storedKey() !== apiKey.value) apiKey.value = storedKey()
    })
  }
}
