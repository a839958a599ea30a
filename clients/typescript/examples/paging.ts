// Prints what each run about refunds cost. It follows the cursors by hand, as iterateTraces does for you.
import { Mcpd } from '@mcpd/sdk'

const server = new Mcpd()

async function printFrom(cursor?: string): Promise<void> {
  const { traces, page } = await server.listTraces({ limit: 100, cursor, order: 'desc', sort: 'cost', q: 'refund' })
  for (const { traceId, cost } of traces) console.log(traceId, cost ? cost.totalCost : 'not priced')
  if (page.hasMore) await printFrom(page.nextCursor)
}

await printFrom()
