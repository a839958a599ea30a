import { AccessError, McpdError } from '@mcpd/sdk'
import { CircleAlert, Info } from 'lucide-preact'
import { askForKey } from '../server/key'

/** The parameter that the API's error names, if it names one. */
export const fieldOf = (error: unknown): string | undefined => (error instanceof McpdError ? error.field : undefined)

export function Problem({ error, id, retry }: { error: unknown; id?: string; retry?(): void }) {
  if (!error) return null
  const [remedy, onClick] = error instanceof AccessError ? ['Use another key', askForKey] : ['Try again', retry]
  return (
    <div class="note hue-danger" role="alert" id={id}>
      <CircleAlert />
      <span>{(error as Error).message}</span>
      {onClick && (
        <button type="button" class="link" onClick={onClick}>
          {remedy}
        </button>
      )}
    </div>
  )
}

export function Warning({ text }: { text: string }) {
  return (
    <p class="note hue-warning">
      <Info /> <span class="sentence">{text.replace(/\bq\b/, 'the search')}.</span>
    </p>
  )
}
