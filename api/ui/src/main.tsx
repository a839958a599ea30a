import './styles/base.css'
import './styles/hues.css'
import './styles/controls.css'
import './styles/overlays.css'
import './styles/data.css'
import './shell/shell.css'
import './search/rows.css'
import './search/search.css'
import './run/waterfall.css'
import './run/run.css'
import './step/step.css'
import './sessions/sessions.css'
import './saved/saved.css'
import './evaluation/evaluation.css'
import './overview/overview.css'
import './plugins/plugins.css'
import { render } from 'preact'
import { followLinks } from './lib/address'
import { leaveFieldsOnEscape } from './lib/keys'
import { followTheme } from './lib/theme'
import { followKey } from './server/key'
import { App } from './shell/App'

followTheme()
followLinks()
followKey()
leaveFieldsOnEscape()
render(<App />, document.body.appendChild(Object.assign(document.createElement('div'), { className: 'app' })))
