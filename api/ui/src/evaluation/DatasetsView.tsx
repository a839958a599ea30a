import { Blank } from '../components/Blank'
import { Progress } from '../components/Progress'
import { href, paths } from '../lib/address'
import { plural } from '../lib/format'
import { useTitle } from '../lib/title'
import { useRead } from '../server/queries'

export const refreshMs = 10_000

export const useDatasets = () =>
  useRead(['datasets'], async (api, call) => (await api.listDatasets({}, call)).datasets, { every: refreshMs })

export function DatasetsView() {
  useTitle('Datasets')
  const read = useDatasets()
  return (
    <div class="page narrow">
      <div class="row wrap heading">
        <h1>Datasets</h1>
        <p class="muted">Cases to try a changed program against.</p>
      </div>
      <Progress of={read} />
      {read.data?.length === 0 && (
        <div class="card">
          <Blank title="No datasets yet">
            <p>
              Choose “Add to dataset” on a run or a list, or bring a file with <code>mcpd dataset import</code>.
            </p>
          </Blank>
        </div>
      )}
      {read.data?.map(({ name, caseCount }) => (
        <a key={name} class="card padded row dataset" href={href(paths.dataset(name))}>
          <h2 class="clip" dir="auto">
            {name}
          </h2>
          <span class="push muted number">{plural(caseCount, 'case')}</span>
        </a>
      ))}
    </div>
  )
}
