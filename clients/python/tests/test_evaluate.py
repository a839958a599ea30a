"""Evaluating in process, against the server that test_server.py uses."""

import threading
import unittest
import uuid

import mcpd


class Evaluate(unittest.TestCase):
    def test_one_call_evaluates_a_function_and_finds_the_cases_that_got_worse(self):
        client = mcpd.Mcpd(project=uuid.uuid4().hex)
        client.save_cases("doubling", cases=[{"id": f"n{n}", "input": n, "expected": 2 * n} for n in range(12)])

        async def double(trial):
            return 2 * trial.case.input

        def square(trial):
            if trial.case.input == 0:
                raise ValueError("boom")
            if trial.case.input == 1:
                threading.Event().wait()
            return trial.case.input**2

        main = client.evaluate("doubling", double, experiment="main", scorers=["exact_match"])
        self.assertEqual(main.measures[0].candidate, 1)
        change = client.evaluate(
            "doubling", square, experiment="change", scorers=["exact_match"], baseline="main", timeout=1
        )
        self.assertTrue(change.is_regression)
        self.assertEqual(sum(case.is_worse for case in change.cases), 11)
        self.assertEqual(
            [case.candidate.error for case in change.cases if case.is_failed],
            ["ValueError: boom", "it did not end within 1 s"],
        )
