import type { ComponentType } from 'preact'
import { DatasetsView } from '../evaluation/DatasetsView'
import { DatasetView } from '../evaluation/DatasetView'
import { ExperimentsView } from '../evaluation/ExperimentsView'
import { paths } from '../lib/address'
import { LogsView } from '../logs/LogsView'
import { OverviewView } from '../overview/OverviewView'
import { PluginsView } from '../plugins/PluginsView'
import { RunView } from '../run/RunView'
import { RunsView } from '../runs/RunsView'
import { SavedView } from '../saved/SavedView'
import { ViewsView } from '../saved/ViewsView'
import { SessionsView } from '../sessions/SessionsView'
import { SessionView } from '../sessions/SessionView'
import { StepsView } from '../steps/StepsView'

export interface View {
  name: string
  path: string
  List: ComponentType
  /** What shows at `${under}/ID`. under is the view's path unless it is given. */
  Item?: ComponentType<{ id: string }>
  under?: string
  /** The time window comes along from other views. */
  windowed?: boolean
}

/** The page's views, in the order of the top bar and of the number keys. */
export const views: View[] = [
  { name: 'Runs', path: paths.runs, List: RunsView, Item: RunView, under: '/ui/runs', windowed: true },
  { name: 'Sessions', path: paths.sessions, List: SessionsView, Item: SessionView, windowed: true },
  { name: 'Steps', path: paths.steps, List: StepsView, windowed: true },
  { name: 'Logs', path: paths.logs, List: LogsView, windowed: true },
  { name: 'Overview', path: paths.overview, List: OverviewView, windowed: true },
  { name: 'Views', path: paths.views, List: ViewsView, Item: SavedView },
  { name: 'Datasets', path: paths.datasets, List: DatasetsView, Item: DatasetView },
  { name: 'Experiments', path: paths.experiments, List: ExperimentsView },
  { name: 'Plugins', path: paths.plugins, List: PluginsView },
]

/** The view that a path names, and the item within it. */
export function viewAt(path: string): { view?: View; id?: string } {
  const [, section, item] = path.match(/^(\/ui\/[^/]+)(?:\/([^/]+))?\/?$/) ?? []
  if (!section) return { view: /^\/(ui\/?)?$/.test(path) ? views[0] : undefined }
  const view = views.find(({ path, under = path }) => under === section)
  // Unlike decodeURIComponent, this does not throw on escapes that are not UTF-8.
  const id = item && (new URLSearchParams(`id=${item.replace(/[+&]/g, encodeURIComponent)}`).get('id') ?? item)
  return id && !view?.Item ? {} : { view, id }
}
