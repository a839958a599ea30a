import { AccessError } from '@mcpd/sdk'
import { Unplug } from 'lucide-preact'
import { Dialog } from '../components/Dialog'
import { NotFound } from '../components/NotFound'
import { Progress } from '../components/Progress'
import { Toast } from '../components/Toast'
import { useAddress } from '../lib/address'
import { useStore } from '../lib/store'
import { useOutage } from '../server/cache'
import { CapabilitiesContext, useHeartbeat } from '../server/capabilities'
import { useConnection } from '../server/client'
import { apiKey, askingForKey } from '../server/key'
import { KeyForm } from './KeyForm'
import { TopBar } from './TopBar'
import { viewAt } from './views'

function CurrentView() {
  const { view, id } = viewAt(useAddress().path)
  if (view?.Item && id) return <view.Item id={id} />
  if (view) return <view.List />
  return <NotFound what="page" list="runs" />
}

function Outage() {
  const outage = useOutage()
  return outage ? (
    <p class="note hue-warning outage" role="alert">
      <Unplug /> <span class="sentence">{outage}. What is shown may be out of date; the page keeps trying.</span>
    </p>
  ) : null
}

function Gate({ error }: { error: AccessError }) {
  return (
    <section class="card gate stack">
      <h1>This server needs a key</h1>
      <KeyForm refusal={apiKey.value || error.status === 403 ? error.message : undefined} />
    </section>
  )
}

function stopAsking(): void {
  askingForKey.value = false
}

export function App() {
  const { id } = useConnection()
  const asking = useStore(askingForKey)
  const heartbeat = useHeartbeat()
  const { error } = heartbeat
  const capabilities = error instanceof AccessError ? undefined : heartbeat.data
  return (
    <>
      <TopBar capabilities={capabilities} />
      <Outage />
      {/* No view's state outlives the key and the project that it came from. */}
      <main key={id}>
        {error instanceof AccessError ? (
          <Gate error={error} />
        ) : (
          <div class="page connecting">
            <Progress of={heartbeat} />
          </div>
        )}
        {capabilities && (
          <CapabilitiesContext.Provider value={capabilities}>
            <CurrentView />
          </CapabilitiesContext.Provider>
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
