import type { Choice } from '../components/Menu'
import { toast } from '../components/Toast'
import type { Params } from '../lib/address'
import { api } from '../server/client'
import type { Source } from './source'
import { listFilters, setFilters } from './words'

type Kind = Pick<Source<unknown>, 'signal' | 'noun'>

/** Saves every row that the filters select. A plain link could not carry the key. */
async function download({ signal, noun }: Kind, filters: Params, format: 'csv' | 'jsonl'): Promise<void> {
  toast('Preparing the file…')
  try {
    const reply = await api().export({ ...filters, signal, format })
    const href = URL.createObjectURL(await reply.blob())
    Object.assign(document.createElement('a'), { href, download: `${noun}s.${format}` }).click()
    URL.revokeObjectURL(href)
  } catch (error) {
    toast(`Could not download: ${(error as Error).message}`)
  }
}

/** The ways to download a list. The closest rows are a ranking, which is not exported. */
export function downloads(source: Kind, params: Params): Choice[] {
  if (params.like) return []
  const filters = { ...setFilters(params), sort: params.sort, order: params.order }
  const which = listFilters(params).search ? ' those with all the words' : ''
  return [
    { name: `Download${which} as CSV`, choose: () => download(source, filters, 'csv') },
    { name: `Download${which} as JSON Lines`, choose: () => download(source, filters, 'jsonl') },
  ]
}
