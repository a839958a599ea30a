import { type Capabilities, Mcpd } from '@mcpd/sdk'
import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import { address } from './address'
import { parseExactly } from './exact'
import { Store } from './store'

const keyName = 'mcpd.key'

export const apiKey = new Store(sessionStorage.getItem(keyName) ?? localStorage.getItem(keyName) ?? '')

/** Whether the key dialog is open. */
export const askingForKey = new Store(false)

/** A key lasts as long as the tab, unless it is to be remembered. An empty one forgets it. */
export function setKey(key: string, remember: boolean): void {
  sessionStorage.removeItem(keyName)
  localStorage.removeItem(keyName)
  if (key) (remember ? localStorage : sessionStorage).setItem(keyName, key)
  apiKey.value = key
}

class ExactClient extends Mcpd {
  protected override parse = parseExactly
}

/** A client for the server that sent the page, in the project that the address names. */
export const api = (): Mcpd =>
  new ExactClient({ endpoint: location.origin, apiKey: apiKey.value, project: address.value.params.project, retries: 1 })

export const CapabilitiesContext = createContext({} as Capabilities)

export const useCapabilities = (): Capabilities => useContext(CapabilitiesContext)

const shellQuote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`

/** The start of a curl command. It names the key's variable, and never holds the key. */
export const curl = (url: string): string =>
  `curl -s ${apiKey.value ? '-H "Authorization: Bearer $MCPD_API_KEY" ' : ''}${shellQuote(url)}`
