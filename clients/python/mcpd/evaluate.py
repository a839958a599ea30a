"""Runs an experiment's trials in this process."""

import asyncio
import inspect
import json
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from ._operations import Operations
from .models import ExperimentTrial
from .params import ExperimentResultInput

Program = Callable[[ExperimentTrial], object]


def _answer(program: Program, trial: ExperimentTrial) -> str:
    answer = program(trial)
    if inspect.iscoroutine(answer):
        answer = asyncio.run(answer)
    if answer is None:
        raise ValueError("the program returned nothing")
    return answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)


def _attempt(program: Program, trial: ExperimentTrial, timeout: float) -> ExperimentResultInput:
    # The first entry counts, since a program that is out of time may still answer.
    outcomes: list[tuple[str, str]] = []

    def run() -> None:
        try:
            outcomes.append((_answer(program, trial), ""))
        except BaseException as error:
            outcomes.append(("", f"{type(error).__name__}: {error}"))

    # Python cannot end a thread, so one that hangs is left behind, and does not keep the process alive.
    thread = threading.Thread(target=run, daemon=True)
    started = datetime.now(UTC)
    thread.start()
    thread.join(timeout)
    outcomes.append(("", f"it did not end within {timeout:g} s"))
    return {
        "case_id": trial.case_id,
        "case_version": trial.case_version,
        "trace_id": trial.trace_id,
        "span_id": trial.span_id,
        "start_time": started,
        "end_time": datetime.now(UTC),
        "output": outcomes[0][0],
        "error": outcomes[0][1],
    }


def run_experiment(api: Operations, experiment: str, program: Program, concurrency: int, timeout: float) -> None:
    """Runs and records what is left of an experiment that has been started, and has it scored."""

    def work(trial: ExperimentTrial) -> None:
        api.record_results(experiment, results=[_attempt(program, trial, timeout)])

    with ThreadPoolExecutor(concurrency) as pool:
        after = ""
        while True:
            batch = api.get_trials(experiment, after=after)
            list(pool.map(work, batch.trials))
            if not (after := batch.next or ""):
                break
    while after := api.finish_experiment(experiment, after=after).next or "":
        pass
