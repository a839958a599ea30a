"""The client against a real, empty mcpd. python_test.go starts one and sets the MCPD_ variables."""

import json
import os
import threading
import unittest
import uuid
from datetime import UTC, datetime, timedelta
from urllib.request import Request, urlopen

import mcpd

NOW = datetime.now(UTC).replace(microsecond=0)
PAYLOAD = {"z_Key": 18446744073709551617, "from": None}


class Server(unittest.TestCase):
    def setUp(self):
        self.client = mcpd.Mcpd(project=f"café {uuid.uuid4().hex}")

    def send(self, number, output="refund on its way", **fields):
        span = {
            "trace_id": f"{number:032x}",
            "span_id": f"{number:016x}",
            "name": "support",
            "kind": "model_generation",
            "status": "ok",
            "start_time": (NOW - timedelta(minutes=number)).isoformat(),
            "end_time": NOW.isoformat(),
            "input": PAYLOAD,
            "output": output,
            "correlation": {"project": self.client.project, "user_id": f"user/{number}"},
        }
        headers = {"Content-Type": "application/json", "Authorization": "Bearer " + os.environ["MCPD_API_KEY"]}
        body = json.dumps({"spans": [span | fields]}).encode()
        with urlopen(Request(self.client.endpoint + "/v1/ingest", body, headers)) as reply:
            self.assertEqual(json.load(reply)["accepted"], 1)
        return span["trace_id"]

    def test_a_quote_leads_to_its_step(self):
        self.send(1)
        wanted = self.send(2, "😀 held at the Leeds depot", status="error", tags=["a", "b"])
        [trace] = self.client.list_traces(
            q="leeds", status=mcpd.Status.ERROR, tags=["a", "b"], from_=NOW - timedelta(hours=1), include=["match"]
        ).traces
        self.assertEqual((trace.trace_id, trace.start_time), (wanted, NOW - timedelta(minutes=2)))
        self.assertIs(trace.status, mcpd.Status.ERROR)
        self.assertIsNone(trace.cost)
        self.assertEqual([trace.match.snippet[r.start : r.end] for r in trace.match.ranges], ["Leeds"])
        self.assertEqual(self.client.get_span(wanted, trace.match.span_id).span.input, PAYLOAD)

    def test_iterating_crosses_pages(self):
        sent = [self.send(number) for number in range(1, 6)]
        self.assertEqual([trace.trace_id for trace in self.client.iter_traces(limit=2, from_="-1h")], sent)
        self.assertEqual([span.trace_id for span in self.client.iter_spans(limit=2, payloads=False)], sent)
        with self.assertWarnsRegex(UserWarning, "has_score"):
            next(self.client.iter_traces(score_below=0.5))

    def test_following_yields_what_arrives(self):
        self.send(1)
        changes = self.client.follow(since="-1h", q="refund")
        self.assertEqual(len(next(changes).traces), 1)
        threading.Thread(target=self.send, args=(2,)).start()
        arrived = (trace.trace_id for deltas in changes for trace in deltas.traces)
        self.assertIn(f"{2:032x}", arrived)

    def test_scores_feedback_and_deletion(self):
        first, second = self.send(1), self.send(2)
        self.client.create_score(trace_id=first, scorer_id="tone", value=0.25, timestamp=NOW)
        self.client.create_feedback(trace_id=first, kind="correction", value=PAYLOAD)
        [trace] = self.client.list_traces(has_score="tone", score_below=0.5, has_feedback=True).traces
        self.assertEqual(trace.score_summary["tone"], 0.25)
        self.assertEqual([feedback.value for feedback in self.client.iter_feedback()], [PAYLOAD])

        self.assertEqual(self.client.erase_subject("user/1").traces, 1)
        self.assertGreater(self.client.delete_trace(second).deleted, 0)
        with self.assertRaises(mcpd.NotFoundError):
            self.client.get_trace(second)

    def test_every_other_read_is_typed(self):
        trace_id, client = self.send(1), self.client
        self.assertEqual(client.get_summary(bucket=timedelta(hours=1)).trace_count, 1)
        self.assertLess(client.get_cost().from_, NOW)
        self.assertEqual(client.get_histogram().total, 1)
        self.assertEqual(client.query_metrics(name="mcpd.model.duration").series[0].points[0].value, 60_000)
        self.assertEqual([found.value for found in client.discover(facet="name").values], ["support"])
        self.assertIsNone(client.get_trace_outline(trace_id).spans[0].input)
        self.assertEqual(client.list_logs().logs, [])
        self.assertIn(client.project, client.list_projects())
        self.assertTrue(client.get_capabilities().delta_polling)
        self.assertEqual(json.loads(b"".join(client.export()))["spans"][0]["trace_id"], trace_id)

    def test_refusals_say_what_is_wrong(self):
        with self.assertRaises(mcpd.BadRequestError) as caught:
            self.client.list_traces(statuss="error")
        self.assertEqual(caught.exception.field, "statuss")
        with self.assertRaises(mcpd.CapabilityError) as caught:
            self.client.list_traces(facet={"topic": "billing"})
        self.assertEqual(caught.exception.capability, "custom_facets")
        with self.assertRaises(mcpd.UnauthorizedError):
            mcpd.Mcpd(api_key="another").list_traces()
