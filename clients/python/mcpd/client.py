"""The client: the API's operations, and what is built on them."""

from collections.abc import Iterator
from typing import Unpack

from ._operations import Operations
from .models import Deltas
from .params import PollDeltasParams


class Mcpd(Operations):
    """Reads an mcpd server. It holds no connection, so threads may share it."""

    def follow(self, **params: Unpack[PollDeltasParams]) -> Iterator[Deltas]:
        """Yields what changes, for ever: from `cursor`, else from `since`, else from now.

        After an error, pass the last `cursor` that was yielded to carry on without a gap.
        """
        wait = params.pop("wait", None) or f"{int(min(self.timeout / 2, 25))}s"
        params["since"] = params.get("since") or "-0s"
        while True:
            deltas = self.poll_deltas(**params)
            if deltas.traces or deltas.spans or deltas.logs or deltas.removed:
                yield deltas
            # The first poll does not wait. It fixes the start, which a retry of "now" would move.
            params["cursor"], params["wait"] = deltas.cursor, wait
