"""Prints the last day's failures that mention a depot, then what each run about refunds cost."""

from collections.abc import Iterator

from mcpd import Mcpd
from mcpd.models import Trace

server = Mcpd()


def dearest_first(words: str) -> Iterator[Trace]:
    """Follows the cursors by hand, as iter_traces does for you."""
    cursor: str | None = None
    more = True
    while more:
        reply = server.list_traces(limit=100, cursor=cursor, order="desc", sort="cost", q=words)
        yield from reply.traces
        more, cursor = reply.page.has_more, reply.page.next_cursor


for run in server.list_traces(from_="-24h", status="error", limit=20, q="Leeds depot").traces:
    print(f"{run.trace_id} {run.name} {run.status.value}")

for run in dearest_first("refund"):
    print(run.trace_id, "not priced" if run.cost is None else run.cost.total_cost)
