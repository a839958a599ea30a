import { AccessError, type CallOptions, type Capabilities, type Mcpd, UnavailableError } from '@mcpd/sdk'
import { createContext } from 'preact'
import { useContext, useMemo } from 'preact/hooks'
import { go, hrefWith } from '../lib/address'
import { type Read, useRead } from './queries'

const heartbeatMs = 5000
const patienceMs = 8000

export const CapabilitiesContext = createContext({} as Capabilities)

export const useCapabilities = (): Capabilities => useContext(CapabilitiesContext)

async function connect(api: Mcpd, { signal }: CallOptions): Promise<Capabilities> {
  const patience = AbortSignal.timeout(patienceMs)
  try {
    return await api.getCapabilities({}, { signal: AbortSignal.any(signal ? [signal, patience] : [patience]) })
  } catch (error) {
    if (patience.aborted) throw new UnavailableError(0, { message: `mcpd at ${api.endpoint} is not answering` })
    // A key may reach several projects and not the default one. The page then moves to one that it does reach.
    if (error instanceof AccessError && error.status === 403 && !api.project) {
      const [project] = await api.listProjects({}, { signal })
      if (project) go(hrefWith({ project }), { replace: true })
    }
    throw error
  }
}

/** Asks over and over what the server can do. That also notices a restart, a hang and a withdrawn key. */
export function useHeartbeat(): Read<Capabilities> {
  const read = useRead(['capabilities'], connect, { every: heartbeatMs })
  // An unchanged answer keeps its identity, so that a heartbeat draws nothing again.
  const data = useMemo(() => read.data, [JSON.stringify(read.data)])
  return { ...read, data }
}

export const useProjects = (): string[] =>
  useRead(['projects'], (api, call) => api.listProjects({}, call), { every: 6 * heartbeatMs }).data ?? []
