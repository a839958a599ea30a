import { Blank } from '../components/Blank'
import { Progress } from '../components/Progress'
import { useTitle } from '../lib/title'
import { useCapabilities } from '../server/capabilities'
import { useRead } from '../server/queries'
import { PluginCard } from './PluginCard'
import { TryRedaction } from './TryRedaction'

const refreshMs = 2000

export function PluginsView() {
  useTitle('Plugins')
  const { redaction, scoring, plugins } = useCapabilities()
  const read = useRead(['plugins'], (api, call) => api.listPlugins({}, call), { every: refreshMs })
  const { data } = read
  const { data: scorers = [] } = useRead(['scorers', plugins], (api, call) => api.listScorers({}, call), { when: scoring })
  return (
    <div class="page narrow">
      <div class="row wrap heading">
        <h1>Plugins</h1>
        <p class="muted">Figures cover all projects. Agreement with people is this project’s.</p>
      </div>
      <Progress of={read} />
      {data?.configProblem && <p class="note hue-danger">The config file has changed: {data.configProblem}</p>}
      {!redaction && <p class="note hue-warning">No loaded plugin redacts: what is sent is stored as it came.</p>}
      {data?.plugins.length === 0 && (
        <Blank title="No plugin is loaded">Put a .wasm file in the server’s --plugins folder.</Blank>
      )}
      {redaction && <TryRedaction />}
      {data?.plugins.map((plugin) => (
        <PluginCard key={plugin.name} plugin={plugin} scorers={scorers.filter((scorer) => scorer.plugin === plugin.name)} />
      ))}
    </div>
  )
}
