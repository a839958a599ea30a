import { Copy } from 'lucide-preact'
import { copy } from '../components/Toast'
import { href, paths, useAddress } from '../lib/address'
import { useCapabilities, useProjects } from '../server/capabilities'
import { apiKey } from '../server/key'

function Command({ children: text }: { children: string }) {
  return (
    <pre class="code">
      {text}
      <button type="button" class="button quiet icon small" aria-label="Copy the command" onClick={() => copy(text)}>
        <Copy />
      </button>
    </pre>
  )
}

/** How to send a first span to an empty project. */
export function FirstRun() {
  // The name comes from the address and goes into a shell: any but a plain one is left to a variable.
  const project = useAddress().params.project?.replace(/^.*[^\w.-].*$/s, '$MCPD_PROJECT')
  const current = useCapabilities().defaultProject
  const others = useProjects().filter((name) => name !== current)
  const headers = [apiKey.value && ['x-mcpd-key', '$MCPD_API_KEY'], project && ['x-mcpd-project', project]].filter(
    (header) => !!header,
  )
  const now = Date.now()
  const span = {
    trace_id: now.toString(16).padStart(32, 'a'),
    span_id: '00f067aa0ba902b7',
    name: 'hello',
    kind: 'agent_run',
    status: 'ok',
    start_time: new Date(now - 1200),
    end_time: new Date(now),
    input: 'Where is my parcel?',
    output: 'It left the Leeds depot this morning.',
  }
  return (
    <section class="card stack first-run">
      <h2>No runs yet</h2>
      {others.length > 0 && (
        <p class="row wrap">
          Other projects:
          {others.slice(0, 8).map((name) => (
            <a key={name} class="badge hue-accent" href={href(paths.runs, { project: name })}>
              <bdi class="clip">{name}</bdi>
            </a>
          ))}
        </p>
      )}
      <p>Point any OpenTelemetry exporter at this server. It takes OTLP over HTTP and gRPC.</p>
      <Command>
        {`export OTEL_EXPORTER_OTLP_ENDPOINT=${location.origin}${headers.length ? `\nexport OTEL_EXPORTER_OTLP_HEADERS="${headers.map((header) => header.join('=')).join(',')}"` : ''}`}
      </Command>
      <p>Or send one span by hand:</p>
      <Command>
        {`curl ${location.origin}/v1/ingest ${headers.map((header) => `-H "${header.join(': ')}" `).join('')}\\\n  -H 'Content-Type: application/json' \\\n  -d '${JSON.stringify({ spans: [span] }).replace(/,"(?=name|start_time|input)/g, ',\n      "')}'`}
      </Command>
      <p class="muted">
        This page shows the first run as it arrives. To look around with sample data, run <code>mcpd demo</code>.
      </p>
    </section>
  )
}
