import { Blank } from '../components/Blank'
import { Problem } from '../components/Problem'
import { useRequest } from '../lib/request'
import { api, useCapabilities } from '../lib/server'
import { useTitle } from '../lib/title'
import { PluginCard } from './PluginCard'
import { TryRedaction } from './TryRedaction'

export function PluginsView() {
  useTitle('Plugins')
  const { redaction } = useCapabilities()
  const { data, error, reload } = useRequest('plugins', (signal) => api().listPlugins({}, { signal }))
  return (
    <div class="page narrow">
      <div class="row wrap heading">
        <h1>Plugins</h1>
        <p class="muted">Figures cover all projects, since each plugin was loaded.</p>
      </div>
      <Problem error={error} retry={reload} />
      {!redaction && <p class="note hue-warning">No loaded plugin redacts: what is sent is stored as it came.</p>}
      {data?.plugins.length === 0 && (
        <Blank title="No plugin is loaded">Put a .wasm file in the server’s --plugins folder.</Blank>
      )}
      {redaction && <TryRedaction />}
      {data?.plugins.map((plugin) => (
        <PluginCard key={plugin.name} plugin={plugin} />
      ))}
    </div>
  )
}
