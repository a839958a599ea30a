import type { ConversationMessage, ConversationPart, ConversationSide, SpanDetail } from '@mcpd/sdk'
import { textAsSent } from '../lib/exact'
import { type Finder, heaviest, hitsInJson } from '../lib/marks'

function textOf({ type, name, text, value }: ConversationPart): string {
  if (type === 'image' || type === 'file') return `[${type}]`
  return [name, text, value === undefined ? undefined : textAsSent(value)].filter(Boolean).join(' ')
}

export const contentOf = (message: ConversationMessage): string => message.parts.map(textOf).join('\n')

/** The weight of a message's heaviest hit. */
export const weightOf = (find: Finder, { parts }: ConversationMessage): number =>
  heaviest(
    parts.flatMap(({ text = '', value }) => [...find(text), ...(value === undefined ? [] : hitsInJson(find, textAsSent(value)))]),
  )

/** A step as plain text, for a ticket or a chat: its name, its messages or else its fields, and its error. */
export function transcript({ span: { name, error }, conversation: { input, output } }: SpanDetail): string {
  const lines = ({ messages, rest }: ConversationSide, side: string) =>
    messages.length === 0 && rest !== undefined
      ? `${side}: ${textAsSent(rest)}`
      : messages.map((message) => `${message.role ?? message.name ?? side}: ${contentOf(message)}`)
  const failure = error && [`error: ${[error.kind, error.message].filter(Boolean).join(': ')}`, error.stack ?? []]
  return [`step: ${name}`, lines(input, 'input'), lines(output, 'output'), failure ?? []].flat(2).join('\n\n')
}

/**
 * Says which of an input's messages are only replayed from earlier steps. That leaves what is new,
 * the tool calls that it answers, and the user's last question, without which the rest reads badly.
 */
export function replayed(messages: ConversationMessage[]): boolean[] {
  const reply = messages.findLastIndex((message) => message.role === 'assistant')
  const question = messages.findLastIndex((message) => message.role === 'user')
  const firstNew = question > reply ? reply + 1 : reply
  return messages.map(({ role }, at) => (role === 'system' ? messages.length > 1 : at < firstNew && at !== question))
}

/** Cuts messages into stretches that are all folded or all shown. */
export function stretches(messages: ConversationMessage[], isFolded: boolean[]) {
  const all: { start: number; folded: boolean; messages: ConversationMessage[] }[] = []
  messages.forEach((message, at) => {
    const folded = isFolded[at] ?? false
    if (all.at(-1)?.folded !== folded) all.push({ start: at, folded, messages: [] })
    all.at(-1)?.messages.push(message)
  })
  return all
}
