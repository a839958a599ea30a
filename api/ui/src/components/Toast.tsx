import { useEffect } from 'preact/hooks'
import { Store, useStore } from '../lib/store'

const notice = new Store<{ text: string } | undefined>(undefined)

export function toast(text: string): void {
  notice.value = { text }
}

export async function copy(text: string | Promise<string>): Promise<void> {
  try {
    const ready = await text
    if (isSecureContext) await navigator.clipboard.writeText(ready)
    else copyOverPlainHttp(ready)
    toast('Copied')
  } catch (error) {
    toast(`Could not copy: ${(error as Error).message}`)
  }
}

// Browsers offer the clipboard API only to HTTPS and localhost.
function copyOverPlainHttp(text: string): void {
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
  }
  addEventListener('copy', fill)
  const copied = document.execCommand('copy')
  removeEventListener('copy', fill)
  if (!copied) throw new Error('the browser refused')
}

export function Toast() {
  const shown = useStore(notice)
  useEffect(() => {
    const timer = setTimeout(() => {
      notice.value = undefined
    }, 2500)
    return () => clearTimeout(timer)
  }, [shown])
  return <output class="toast">{shown?.text}</output>
}
