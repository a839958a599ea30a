import { Store, useStore } from './store'

const visible = new Store(!document.hidden)
document.addEventListener('visibilitychange', () => {
  visible.value = !document.hidden
})

/** Polls rest in a hidden tab. Each holds a connection, and a browser opens only six to a server for all its tabs. */
export const useVisible = (): boolean => useStore(visible)
