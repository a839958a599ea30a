// Only what came with the payload is shown or saved. Fetching anything else would tell its owner who is reading.
import type { ConversationPart } from '@mcpd/sdk'
import { Download, ImageOff, Paperclip } from 'lucide-preact'
import { useState } from 'preact/hooks'
import { Text } from '../components/Text'
import { count } from '../lib/format'

const isInline = (url: string) => /^data:/i.test(url)

function Address({ url }: { url: string }) {
  return (
    <code class="clip" title={url.slice(0, 2000)}>
      <Text>{url.slice(0, 2000)}</Text>
    </code>
  )
}

export function Image({ url }: { url: string }) {
  const [large, setLarge] = useState(false)
  const [broken, setBroken] = useState(false)
  if (isInline(url) && !broken) {
    return (
      <button type="button" class="image" aria-expanded={large} onClick={() => setLarge(!large)}>
        <img src={url} alt="Sent with this message" onError={() => setBroken(true)} />
      </button>
    )
  }
  return (
    <div class="row code muted">
      <ImageOff />
      <span class="number">{isInline(url) || !url ? 'An image that cannot be shown' : 'Remote image, not loaded'}</span>
      {!isInline(url) && <Address url={url} />}
    </div>
  )
}

/** A stranger chose a file's name and type, so it is saved under an ending that cannot run. */
const endings = new Map([
  ['application/pdf', 'pdf'],
  ['audio/mp3', 'mp3'],
  ['audio/mpeg', 'mp3'],
  ['audio/wav', 'wav'],
  ['video/mp4', 'mp4'],
  ['text/plain', 'txt'],
])

export function Attachment({ part: { url = '', name, mediaType = '' } }: { part: ConversationPart }) {
  const ending = endings.get(mediaType.toLowerCase())
  const kilobytes = Math.ceil((url.length * 0.75) / 1000)
  return (
    <div class="row wrap code">
      <Paperclip />
      <b class="clip" dir="auto">
        {name || (ending ? ending.toUpperCase() : 'File')}
      </b>
      <span class="muted clip">
        {[mediaType, isInline(url) ? `${count(kilobytes)} kB` : 'remote, not loaded'].filter(Boolean).join(', ')}
      </span>
      {isInline(url) ? (
        <a
          class="button small push"
          href={url.replace(/^data:[^;,]*/i, 'data:application/octet-stream')}
          download={`attachment.${ending ?? 'bin'}`}
        >
          <Download /> Save
        </a>
      ) : (
        <Address url={url} />
      )}
    </div>
  )
}
