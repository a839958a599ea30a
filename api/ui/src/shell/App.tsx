import { AccessError, type Capabilities } from '@mcpd/sdk'
import { Blank } from '../components/Blank'
import { Dialog } from '../components/Dialog'
import { Problem } from '../components/Problem'
import { Toast } from '../components/Toast'
import { address, go, href, hrefWith, paths, useAddress } from '../lib/address'
import { useRequest } from '../lib/request'
import { api, apiKey, askingForKey, CapabilitiesContext } from '../lib/server'
import { useStore } from '../lib/store'
import { LogsView } from '../logs/LogsView'
import { OverviewView } from '../overview/OverviewView'
import { PluginsView } from '../plugins/PluginsView'
import { RunView } from '../run/RunView'
import { RunsView } from '../runs/RunsView'
import { StepsView } from '../steps/StepsView'
import { KeyForm } from './KeyForm'
import { TopBar } from './TopBar'

const views = {
  [paths.runs]: RunsView,
  '/ui': RunsView,
  '/ui/runs': RunsView,
  [paths.steps]: StepsView,
  [paths.logs]: LogsView,
  [paths.overview]: OverviewView,
  [paths.plugins]: PluginsView,
}

function CurrentView() {
  const path = useAddress().path.replace(/(.)\/$/, '$1')
  const traceId = path.match(/^\/ui\/runs\/([^/]+)$/)?.[1]
  const View = views[path]
  if (traceId) return <RunView key={traceId} traceId={traceId.toLowerCase()} />
  if (View) return <View />
  return (
    <Blank title="There is no such page">
      <a class="button" href={href(paths.runs)}>
        Go to the runs
      </a>
    </Blank>
  )
}

/** A key may reach several projects and not the default one. The page then moves to one that it does reach. */
async function connect(signal: AbortSignal): Promise<Capabilities> {
  try {
    return await api().getCapabilities({}, { signal })
  } catch (error) {
    if (error instanceof AccessError && error.status === 403 && !address.value.params.project) {
      const [project] = await api().listProjects({}, { signal })
      if (project) go(hrefWith({ project }), { replace: true })
    }
    throw error
  }
}

function stopAsking(): void {
  askingForKey.value = false
}

export function App() {
  const { project } = useAddress().params
  const key = useStore(apiKey)
  const asking = useStore(askingForKey)
  const { data: capabilities, error, loading, reload } = useRequest([key, project], connect)
  return (
    <>
      <TopBar project={project ?? capabilities?.defaultProject} />
      <main>
        {error instanceof AccessError ? (
          <section class="card gate stack">
            <h1>This server needs a key</h1>
            <KeyForm refusal={key || error.status === 403 ? error.message : undefined} />
          </section>
        ) : error ? (
          <div class="page">
            <Problem error={error} retry={reload} />
          </div>
        ) : (
          capabilities &&
          !loading && (
            <CapabilitiesContext.Provider value={capabilities}>
              <CurrentView />
            </CapabilitiesContext.Provider>
          )
        )}
      </main>
      {asking && (
        <Dialog title="API key" onClose={stopAsking}>
          <KeyForm onDone={stopAsking} />
        </Dialog>
      )}
      <Toast />
    </>
  )
}
