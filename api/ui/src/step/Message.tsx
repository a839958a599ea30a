import type { ConversationMessage, ConversationPart } from '@mcpd/sdk'
import { CornerDownRight, FileText, Wrench } from 'lucide-preact'
import { Json } from '../components/Json'
import { LongText, Text } from '../components/Text'
import { textAsSent } from '../lib/exact'
import { Attachment, Image } from './Media'

export const roleHues = { system: 'hue-muted', user: 'hue-blue', assistant: 'hue-violet', tool: 'hue-amber' }

export function Message({ message: { role, name, parts } }: { message: ConversationMessage }) {
  return (
    <div class={`message ${role ? roleHues[role] : 'hue-muted'}`}>
      {(role || name) && (
        <div class="speaker">
          <b>{role}</b> <bdi class="muted">{name}</bdi>
        </div>
      )}
      <div class="stack">
        {parts.map((part, i) => (
          <Part key={i} part={part} />
        ))}
      </div>
    </div>
  )
}

const boxes = {
  tool_call: { Icon: Wrench, title: 'Tool call' },
  tool_result: { Icon: CornerDownRight, title: 'Result' },
  document: { Icon: FileText, title: 'Document' },
}

function Part({ part }: { part: ConversationPart }) {
  const { type, id, name, text, value, isError } = part
  if (type === 'image') return <Image url={part.url ?? ''} />
  if (type === 'file') return <Attachment part={part} />
  const content = (
    <>
      {text && (
        <p class="prose" dir="auto">
          <LongText text={text} />
        </p>
      )}
      {value !== undefined && <Json text={textAsSent(value)} />}
    </>
  )
  if (type === 'text') return content
  if (type === 'json') return <div class="code">{content}</div>
  if (type === 'reasoning') {
    return (
      <div class="reasoning">
        <h4>Reasoning</h4>
        {content}
      </div>
    )
  }
  const { Icon, title } = boxes[type]
  return (
    <div class={isError ? 'part failed' : 'part'}>
      <div class="row part-head">
        <Icon />
        <span class="muted number">{isError ? 'Failed' : title}</span>
        <b class="clip" dir="auto">
          <Text>{name ?? ''}</Text>
        </b>
        <code class="clip push muted part-id">
          <Text>{id ?? ''}</Text>
        </code>
      </div>
      {(text || value !== undefined) && <div class="stack part-body">{content}</div>}
    </div>
  )
}
