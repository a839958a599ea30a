// Read once, so that the runs' order depends on their numbers alone.
const aMinuteAgo = Date.now() - 60_000

/** The only step of the run number n. A lower number is a newer run. */
export function span(n, fields) {
  const [traceId, spanId] = [String(n).padStart(32, 'a'), String(n).padStart(16, 'b')]
  const startTime = new Date(aMinuteAgo - n).toISOString()
  return { traceId, spanId, name: 'agent', kind: 'agent_run', status: 'ok', startTime, endTime: startTime, ...fields }
}
