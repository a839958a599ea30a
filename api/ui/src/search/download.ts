import { toast } from '../components/Toast'
import type { Params } from '../lib/address'
import { api } from '../server/client'
import type { Source } from './source'

/** Saves every row that the filters select. A plain link could not carry the key. */
export async function download(
  { signal, noun }: Pick<Source<unknown>, 'signal' | 'noun'>,
  filters: Params,
  format: 'csv' | 'jsonl',
): Promise<void> {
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
