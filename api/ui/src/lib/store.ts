import { useLayoutEffect, useState } from 'preact/hooks'

/** A value shared by the whole page. */
export class Store<T> {
  #value: T
  readonly #listeners = new Set<() => void>()

  constructor(value: T) {
    this.#value = value
  }

  get value(): T {
    return this.#value
  }

  set value(value: T) {
    this.#value = value
    for (const listener of this.#listeners) listener()
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }
}

/** Reads a store, and renders again when it changes. */
export function useStore<T>(store: Store<T>): T {
  const [, seen] = useState({})
  useLayoutEffect(() => store.subscribe(() => seen({})), [store])
  return store.value
}
