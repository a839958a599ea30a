import { useState } from 'preact/hooks'
import { Problem } from '../components/Problem'
import { Text } from '../components/Text'
import { useCapabilities } from '../server/capabilities'
import { afterTyping, useRead } from '../server/queries'

/** The text stays out of the address, unlike the page's other state: it may well hold a real secret. */
export function TryRedaction() {
  const [text, setText] = useState('')
  const { plugins } = useCapabilities()
  const { data, error } = useRead(
    ['redaction', text, plugins],
    async (api, call) => {
      await afterTyping()
      return api.redact({ text }, {}, call)
    },
    { when: text !== '' },
  )
  const rules = Map.groupBy(data?.hits ?? [], ({ rule, plugin }) => `${rule} · ${plugin}`)
  return (
    <section class="card padded stack">
      <h2>Try redaction</h2>
      <div class="try">
        <label class="stack">
          <span class="muted">A text, which is neither stored nor logged</span>
          <textarea
            class="field"
            rows={4}
            dir="auto"
            spellcheck={false}
            placeholder="Write to ana@example.org, card 4242 4242 4242 4242"
            value={text}
            aria-invalid={!!error}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </label>
        <label class="stack">
          <span class="muted">As it would be stored</span>
          <output class="code prose" dir="auto">
            <Text>{data?.text ?? ''}</Text>
          </output>
        </label>
      </div>
      <Problem error={error} />
      {data && (
        <p class="row wrap offers">
          {rules.size === 0 && <span class="muted">No rule matched.</span>}
          {[...rules].map(([rule, hits]) => (
            <span key={rule} class="badge hue-accent">
              {rule} <b>{hits.length}</b>
            </span>
          ))}
        </p>
      )}
    </section>
  )
}
