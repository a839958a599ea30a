/** The only step of the run number n. */
export function span(n, fields) {
  const [traceId, spanId] = [String(n).padStart(32, 'a'), String(n).padStart(16, 'b')]
  const startTime = new Date(Date.now() - 60_000 - n).toISOString()
  return { traceId, spanId, name: 'agent', kind: 'agent_run', status: 'ok', startTime, endTime: startTime, ...fields }
}
