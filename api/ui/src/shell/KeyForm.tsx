import { useLayoutEffect, useRef } from 'preact/hooks'
import { submitting } from '../components/form'
import { apiKey, setKey } from '../server/key'

export function KeyForm({ refusal, onDone }: { refusal?: string; onDone?(): void }) {
  const field = useRef<HTMLInputElement>(null)
  useLayoutEffect(() => field.current?.focus(), [])
  const use = (key: string, remember: boolean) => {
    setKey(key.trim(), remember)
    onDone?.()
  }
  return (
    <form class="stack dialog-form" onSubmit={submitting(({ key = '', remember }) => use(key, !!remember))}>
      <p class="muted">A read key opens every view. Leaving feedback takes one that can write too.</p>
      <label class="stack">
        API key
        <input
          ref={field}
          class="field"
          name="key"
          type="password"
          autocomplete="off"
          required
          aria-invalid={!!refusal}
          aria-describedby="key-refusal"
        />
      </label>
      <p id="key-refusal" class="danger" role="alert">
        {refusal}
      </p>
      <label class="row">
        <input type="checkbox" name="remember" /> Remember it in this browser
      </label>
      <div class="row">
        <button type="submit" class="button primary">
          Continue
        </button>
        {apiKey.value && (
          <button type="button" class="button" onClick={() => use('', false)}>
            Forget the current key
          </button>
        )}
      </div>
    </form>
  )
}
