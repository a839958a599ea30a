from mcpd import Mcpd

mcpd = Mcpd()

bad = mcpd.list_traces(q="Leeds depot", status="error", from_="-24h", limit=20)

for trace in bad.traces:
    print(trace.trace_id, trace.name, trace.status.value)

cursor = None

while True:
    page = mcpd.list_traces(q="refund", sort="cost", order="desc", limit=100, cursor=cursor)

    for trace in page.traces:
        cost = trace.cost.total_cost if trace.cost else "not priced"
        print(trace.trace_id, cost)

    if not page.page.has_more:
        break
    cursor = page.page.next_cursor
