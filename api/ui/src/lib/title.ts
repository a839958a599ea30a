import { useEffect } from 'preact/hooks'

/** Names the tab, and so the entry in the browser's history. */
export function useTitle(...parts: (string | undefined)[]): void {
  const title = [...parts.filter(Boolean), 'mcpd'].join(' · ')
  useEffect(() => {
    document.title = title
  }, [title])
}
