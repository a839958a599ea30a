import './styles/base.css'
import { render } from 'preact'

render(<main class="page"><h1>mcpd</h1></main>, document.body)
