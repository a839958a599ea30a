import { Mcpd } from '@mcpd/sdk'

const mcpd = new Mcpd()

let cursor: string | undefined

do {
  const page = await mcpd.listTraces({
    q: 'refund',
    sort: 'cost',
    order: 'desc',
    limit: 100,
    cursor,
  })

  for (const trace of page.traces) {
    console.log(trace.traceId, trace.cost?.totalCost ?? 'not priced')
  }

  // No total comes with a page, so hasMore ends the loop.
  cursor = page.page.hasMore ? page.page.nextCursor : undefined
} while (cursor)
