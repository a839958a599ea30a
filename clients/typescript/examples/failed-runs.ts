// Prints the last day's failures that mention a depot.
import { Mcpd } from '@mcpd/sdk'

const { traces } = await new Mcpd().listTraces({ from: '-24h', status: 'error', limit: 20, q: 'Leeds depot' })

console.log(traces.map(({ traceId, name, status }) => `${traceId} ${name} ${status}`).join('\n'))
