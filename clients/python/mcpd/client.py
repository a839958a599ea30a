"""The client: the API's operations, and what is built on them."""

from collections.abc import Iterator, Sequence
from typing import Unpack
from urllib.parse import urlencode

from ._operations import Operations
from .evaluate import Program, run_experiment
from .models import Comparison, Deltas
from .params import CompareParams, PollDeltasParams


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

    def evaluate(
        self,
        dataset: str,
        program: Program,
        *,
        experiment: str,
        scorers: Sequence[str] = (),
        baseline: str = "",
        tolerance: float | None = None,
        repeat: int = 1,
        concurrency: int = 4,
        timeout: float = 120,
        replace: bool = False,
    ) -> Comparison:
        """Runs `program` on each case of a dataset as an experiment, has it scored, and compares it with any baseline.

        `program` gets the trial, whose `case` has no expected answer, and may be async. A case fails if it raises
        or takes over `timeout` seconds. The same call resumes an experiment that was interrupted.
        """
        self.start_experiment(
            experiment_id=experiment,
            dataset=dataset,
            scorers=list(scorers),
            baseline=baseline,
            repeat=repeat,
            replace=replace,
        )
        run_experiment(self, experiment, program, concurrency, timeout)
        question: CompareParams = {"candidate": urlencode({"experiment_id": experiment}), "scorers": list(scorers)}
        if baseline:
            question["baseline"] = urlencode({"experiment_id": baseline})
        if tolerance is not None:
            question["tolerance"] = tolerance
        return self.compare(**question)
