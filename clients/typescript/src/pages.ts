interface Paged {
  page: { hasMore: boolean; nextCursor?: string }
}

/** Yields the rows of a list, and fetches a page only when its first row is wanted. */
export async function* rowsOf<Reply extends Paged, Row>(
  fetchPage: (cursor: string | undefined) => Promise<Reply>,
  rows: (reply: Reply) => Row[],
  cursor: string | undefined,
): AsyncGenerator<Row> {
  do {
    const reply = await fetchPage(cursor)
    yield* rows(reply)
    cursor = reply.page.hasMore ? reply.page.nextCursor : undefined
  } while (cursor)
}
