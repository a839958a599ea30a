import type { Masked } from '@mcpd/sdk'
import { EyeOff } from 'lucide-preact'
import { Warning } from '../components/Problem'
import { href, paths, useAddress } from '../lib/address'
import { words } from '../lib/format'
import type { Reply } from './source'
import { noWords, textOf } from './words'

/** What a list's reply says besides its rows. What was masked is named, in place of the warning that something was. */
export function Notices({ reply: { warnings = [], masked = [] } }: { reply: Reply }) {
  const others = warnings.filter((warning) => masked.length === 0 || !/redaction/.test(warning))
  return (
    <>
      {masked.map((item) => (
        <MaskedNotice key={item.text ?? item.kind} masked={item} />
      ))}
      {others.map((warning) => (
        <Warning key={warning} text={warning} />
      ))}
    </>
  )
}

function MaskedNotice({ masked: { kind, text, mentions } }: { masked: Masked }) {
  const { path, params } = useAddress()
  const { from, to } = params
  const kept = path === paths.runs ? params : { from, to }
  const rest = text && textOf(params).replaceAll(text, ' ').replace(/\s+/g, ' ').trim()
  return (
    <p class="note wrap hue-warning">
      <EyeOff />
      <span class="filling">
        {text ? <b>{text}</b> : `The ${words(kind)}`} was left out of the search, because it is masked before storage. What is
        found may be someone else’s.
      </span>
      {mentions && (
        <a class="link" href={href(paths.runs, { ...kept, ...noWords, search: rest, mentions: text })}>
          Only runs that mention it
        </a>
      )}
    </p>
  )
}
