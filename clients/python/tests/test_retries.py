"""What the client does when a server misbehaves, against a scripted one."""

import json
import threading
import unittest
from http.server import BaseHTTPRequestHandler, HTTPServer

import mcpd

BUSY = b'HTTP/1.0 503 Busy\r\nRetry-After: 0\r\n\r\n{"error":"store_busy","message":"busy"}'
PROXY_FAILED = b"HTTP/1.0 502 Bad Gateway\r\nRetry-After: 0\r\n\r\n<html>"
HANG_UP = b""


def ok(body):
    return b"HTTP/1.0 200 OK\r\n\r\n" + json.dumps(body).encode()


class Retries(unittest.TestCase):
    def serve(self, *replies):
        self.bodies = bodies = []

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                bodies.append(self.rfile.read(int(self.headers.get("Content-Length", 0))))
                self.wfile.write(replies[len(bodies) - 1])

            do_GET = do_POST = do_DELETE = answer

        server = HTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return mcpd.Mcpd(f"http://127.0.0.1:{server.server_port}/")

    def test_a_read_outlasts_brief_trouble(self):
        self.assertEqual(self.serve(HANG_UP, BUSY, ok(["shop"])).list_projects(), ["shop"])

    def test_it_gives_up_with_the_last_refusal(self):
        with self.assertRaises(mcpd.UnavailableError) as caught:
            self.serve(PROXY_FAILED, BUSY, BUSY).list_projects()
        self.assertEqual((caught.exception.code, len(self.bodies)), ("store_busy", 3))

    def test_a_deletion_that_may_have_happened_is_not_sent_again(self):
        with self.assertRaises(mcpd.ApiError) as caught:
            self.serve(BUSY, PROXY_FAILED, BUSY).delete_trace("ab")
        self.assertEqual((caught.exception.status, caught.exception.code, len(self.bodies)), (502, None, 2))

    def test_a_score_is_sent_again_under_the_same_id(self):
        with self.assertRaises(mcpd.UnavailableError):
            self.serve(PROXY_FAILED, BUSY, BUSY).create_score(trace_id="ab", scorer_id="tone", value=1)
        self.assertEqual(len({json.loads(body)["score_id"] for body in self.bodies}), 1)

    def test_a_redirect_is_not_followed(self):
        with self.assertRaises(mcpd.ApiError) as caught:
            self.serve(b"HTTP/1.0 302 Found\r\nLocation: /elsewhere\r\n\r\n").list_projects()
        self.assertEqual(caught.exception.status, 302)

    def test_another_servers_page_is_an_error(self):
        with self.assertRaises(mcpd.TransportError):
            self.serve(b"HTTP/1.0 200 OK\r\n\r\n<html>").list_traces()

    def test_an_export_that_breaks_off_is_an_error(self):
        with self.assertRaises(mcpd.TransportError):
            list(self.serve(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\n{}\n\r\n").export())

    def test_a_newer_servers_fields_and_values_are_tolerated(self):
        log = {"log_id": "l", "timestamp": "2026-09-03T08:04:18.123456789Z", "level": "notice", "message": ""}
        log |= {"correlation": {"project": "p"}, "received_at": log["timestamp"], "added": 1}
        [got] = self.serve(ok({"logs": [log], "page": {"has_more": False}})).iter_logs()
        self.assertEqual((got.level.value, got.timestamp.microsecond), ("notice", 123456))
