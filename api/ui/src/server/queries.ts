// The four ways in which a view talks to the server. A question is a name and all that the answer depends on,
// such as ['run', traceId]; the key and the project are added here. cache.ts has the rules.
import type { CallOptions, Mcpd } from '@mcpd/sdk'
import { type QueryKey, useInfiniteQuery, useMutation, useQuery } from '@tanstack/preact-query'
import { cache, isMishap, refresh } from './cache'
import { useConnection } from './client'

export interface Read<Answer> {
  /** While loading, this is still the answer to the previous question, so that a view dims rather than blanks. */
  data?: Answer
  /** The server's refusal. An outage is not one: the read goes on loading, or keeps its data. */
  error?: unknown
  loading: boolean
  reload(): void
}

interface ReadOptions<Answer> {
  /** Milliseconds after which to ask again, while the tab is visible. */
  every?: number | ((answer: Answer) => number | undefined)
  /** For this long, coming back to the view does not ask again. It is for answers that cost the server much. */
  freshForMs?: number
  /** While false, nothing is asked. */
  when?: boolean
}

const mishapPauseMs = 10_000

/** How long an answer that no view shows is kept, for Back to show at once. */
const keptMs = 60_000

/** How long a list and what its poll has found are kept while their reader is away in a run. */
const awayMs = 60 * 60_000

function useQuestion<Answer>(question: QueryKey, { every, freshForMs = 0, when = true }: ReadOptions<Answer>) {
  const { id, api } = useConnection()
  const options = {
    queryKey: [id, ...question],
    enabled: when,
    staleTime: freshForMs,
    gcTime: freshForMs + keptMs,
    refetchInterval: ({ state: { data, error } }: { state: { data?: Answer; error: unknown } }) => {
      if (error) return isMishap(error) && mishapPauseMs
      if (data === undefined) return false
      return (typeof every === 'function' ? every(data) : every) ?? false
    },
    refetchOnWindowFocus: ({ state }: { state: { error: unknown } }) => !state.error,
  }
  const previousAnswer = <Data>(data: Data | undefined, query?: { queryKey: QueryKey }) =>
    when && query?.queryKey[0] === id ? data : undefined
  return { api, options, previousAnswer }
}

/** Reads an answer, and reads it again after a write, on coming back to the view or the tab, and when asked to. */
export function useRead<Answer>(
  question: QueryKey,
  ask: (api: Mcpd, call: CallOptions) => Promise<Answer>,
  how: ReadOptions<Answer> = {},
): Read<Answer> {
  const { api, options, previousAnswer } = useQuestion(question, how)
  const query = useQuery<Answer>(
    { ...options, queryFn: ({ signal }) => ask(api, { signal }), placeholderData: previousAnswer },
    cache,
  )
  return {
    data: query.data,
    error: query.error ?? undefined,
    loading: query.isPlaceholderData || query.isLoading,
    // A request in flight finishes first, so that frequent calls cannot starve it.
    reload: () => query.refetch({ cancelRefetch: false }),
  }
}

export interface Pages<Page> extends Read<Page[]> {
  hasMore: boolean
  more(): void
}

interface PagesOptions<Page> extends ReadOptions<Page[]> {
  /** Pages that are already there are shown as they were left, and not read again. */
  asLeft?: boolean
}

/** Reads a list page after page. ask is given the page before the one that it is to read. */
export function usePages<Page extends { page: { nextCursor?: string } }>(
  question: QueryKey,
  ask: (api: Mcpd, before: Page | undefined, call: CallOptions) => Promise<Page>,
  { every, when, asLeft }: PagesOptions<Page> = {},
): Pages<Page> {
  const { api, options, previousAnswer } = useQuestion<{ pages: Page[] }>(question, {
    when,
    every: ({ pages }) => (typeof every === 'function' ? every(pages) : every),
  })
  const query = useInfiniteQuery(
    {
      ...options,
      queryFn: ({ pageParam, signal }) => ask(api, pageParam.before, { signal }),
      initialPageParam: {} as { before?: Page },
      getNextPageParam: (before: Page) => (before.page.nextCursor ? { before } : undefined),
      placeholderData: previousAnswer,
      refetchOnMount: !asLeft,
      refetchOnWindowFocus: false,
      gcTime: awayMs,
    },
    cache,
  )
  return {
    data: query.data?.pages,
    error: query.error ?? undefined,
    loading: query.isPlaceholderData || query.isLoading,
    reload: () => query.refetch(),
    hasMore: query.hasNextPage,
    more: () => query.isPlaceholderData || query.fetchNextPage({ cancelRefetch: false }),
  }
}

/**
 * Follows the server: each answer builds on the one before, which holds the cursor, so an outage or a hidden tab
 * loses nothing. ask may let the server hold the request only if mayWait, since the first answer after an outage
 * is what ends it.
 */
export function usePoll<Answer>(
  question: QueryKey,
  ask: (api: Mcpd, state: { before?: Answer; mayWait: boolean }, call: CallOptions) => Promise<Answer>,
  how: ReadOptions<Answer>,
): Read<Answer> {
  const { api, options } = useQuestion(question, how)
  const queryFn = ({ signal }: CallOptions) => {
    const { data: before, fetchFailureCount } = cache.getQueryState<Answer>(options.queryKey) ?? {}
    return ask(api, { before, mayWait: before !== undefined && !fetchFailureCount }, { signal })
  }
  const query = useQuery<Answer>({ ...options, queryFn, meta: { isPoll: true }, gcTime: awayMs }, cache)
  return { data: query.data, error: query.error ?? undefined, loading: query.isLoading, reload: () => query.refetch() }
}

export interface Write {
  /** Makes a change, and resolves to whether it was made. It is never repeated unasked. */
  write(change: (api: Mcpd) => Promise<unknown>): Promise<boolean>
  error?: unknown
  writing: boolean
}

/** Changes something on the server. What is on screen is then read again, even after a failure: a part may be stored. */
export function useWrite(): Write {
  const { id, api } = useConnection()
  const mutation = useMutation(
    {
      mutationFn: (change: (api: Mcpd) => Promise<unknown>) => change(api),
      // Writes take turns, so that the last one asked for is the one that stays.
      scope: { id },
      onSettled: () => void refresh(),
    },
    cache,
  )
  const write: Write['write'] = (change) =>
    mutation.mutateAsync(change).then(
      () => true,
      () => false,
    )
  return { write, error: mutation.error ?? undefined, writing: mutation.isPending }
}

/** A pause with which a read of typed text starts. Another key abandons the read before it has asked. */
export const afterTyping = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 200))
