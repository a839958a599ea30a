import { Mcpd } from '@mcpd/sdk'
import { address, useAddress } from '../lib/address'
import { parseExactly, textAsSent } from '../lib/exact'
import { useStore } from '../lib/store'
import { apiKey } from './key'

class ExactClient extends Mcpd {
  protected override parse = parseExactly
  protected override stringify = textAsSent
}

/** The server, as one key sees one project. Whatever was learnt through a connection is kept under its id. */
export interface Connection {
  id: string
  api: Mcpd
}

let keysEntered = 0
apiKey.subscribe(() => keysEntered++)

let latest: Connection | undefined

export function connection(): Connection {
  const { project } = address.value.params
  const id = JSON.stringify([keysEntered, project])
  // Trying again is left to queries.ts, which can say meanwhile that the server is away.
  if (latest?.id !== id)
    latest = { id, api: new ExactClient({ endpoint: location.origin, apiKey: apiKey.value, project, retries: 0 }) }
  return latest
}

export function useConnection(): Connection {
  useStore(apiKey)
  useAddress()
  return connection()
}

/** The client for what is not kept: a download, a copy, a URL. Views use the hooks of queries.ts. */
export const api = (): Mcpd => connection().api

export const shellQuote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`

/** The start of a curl command. It names the key's variable, and never holds the key. */
export const curl = (url: string): string =>
  `curl -s ${apiKey.value ? '-H "Authorization: Bearer $MCPD_API_KEY" ' : ''}${shellQuote(url)}`
