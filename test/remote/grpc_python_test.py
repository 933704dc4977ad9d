"""Python's gRPC, with Google's own message classes and no Upshot, against C++ on loopback, both ways."""
import concurrent.futures
import os
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import outcome

import error_details_pb2 as details
import grpc
import status_pb2

PEER = os.environ["UPSHOT_PEER"]
NGINX = os.environ["UPSHOT_NGINX"]
DETAILS_KEY = "grpc-status-details-bin"
BAD_REQUEST = details.BadRequest(field_violations=[{"field": "email", "description": "no @"}])
NGINX_CONF = """
daemon off; master_process off; pid pid;
events {}
http {
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server { listen 127.0.0.1:%d http2; location / { grpc_pass grpc://127.0.0.1:%d; } }
}
"""


def packed(*messages):
    status = status_pb2.Status(code=3, message="très mal")
    for message in messages:
        status.details.add().Pack(message)
    return status.SerializeToString()


def byte_count(required):
    metadata = {"provided": "3", "required": required, "unit": "B"}
    return details.ErrorInfo(domain="acme.com", reason="WRONG_BYTE_COUNT", metadata=metadata)


class PythonService(grpc.GenericRpcHandler):
    REPLIES = {
        "Rich": packed(
            byte_count("64"),
            details.RequestInfo(request_id="req-1"),
            details.RetryInfo(retry_delay={"seconds": 2}),
            details.DebugInfo(stack_entries=["server.py:1"]),
            BAD_REQUEST,
        ),
        "Misfit": packed(byte_count("4294967296")),
        "Garbled": b"\xff\xff\xff",
        "Plain": None,
    }

    def service(self, call):
        reply = self.REPLIES[call.method.rsplit("/", 1)[1]]

        def fail(request, context):
            context.set_trailing_metadata([(DETAILS_KEY, reply)] if reply else [])
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, "très mal")

        return grpc.unary_unary_rpc_method_handler(fail)


class Interop(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.peer = subprocess.Popen([PEER], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        cls.addClassCleanup(cls.stop_peer)
        cls.peer_port = int(cls.peer.stdout.readline())
        server = grpc.server(concurrent.futures.ThreadPoolExecutor(1), [PythonService()])
        cls.python_port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        cls.addClassCleanup(server.stop, None)

    @classmethod
    def stop_peer(cls):
        cls.peer.communicate()
        assert cls.peer.returncode == 0

    def start_nginx(self):
        """The port of an nginx with its default buffers, in front of the C++ server."""
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        Path(folder.name, "nginx.conf").write_text(NGINX_CONF % (port, self.peer_port))
        nginx = subprocess.Popen([NGINX, "-p", folder.name, "-c", "nginx.conf", "-e", "log"])
        self.addCleanup(nginx.wait)
        self.addCleanup(nginx.terminate)
        # It writes this file once it listens.
        while nginx.poll() is None and not Path(folder.name, "pid").exists():
            time.sleep(0.01)
        return port

    def failed_call(self, method, port):
        with grpc.insecure_channel(f"ipv4:127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)]) as channel:
            with self.assertRaises(grpc.RpcError) as raised:
                channel.unary_unary(f"/test.Peer/{method}")(b"", timeout=60)
        return raised.exception

    def call_cpp(self, method, port=None):
        """The call's google.rpc.Status, and its details by the name of their type."""
        call = self.failed_call(method, port or self.peer_port)
        status = status_pb2.Status.FromString(dict(call.trailing_metadata())[DETAILS_KEY])
        # Python's rich status client raises unless these agree.
        self.assertEqual((status.code, status.message), (call.code().value[0], call.details()))
        found = {}
        for each in status.details:
            name = each.TypeName().rsplit(".", 1)[1]
            self.assertNotIn(name, found)
            found[name] = getattr(details, name).FromString(each.value) if hasattr(details, name) else each
        return status, found

    def seen_by_cpp(self, method):
        return subprocess.check_output([PEER, str(self.python_port), method], encoding="utf-8").splitlines()

    def test_python_reads_a_typed_error(self):
        status, found = self.call_cpp("Typed")
        self.assertEqual((status.code, status.message), (3, "loading café: got 3 bytes, need 64"))
        metadata = {"provided": "3", "required": "64"}
        self.assertEqual(found, {
            "ErrorInfo": details.ErrorInfo(domain="acme.com", reason="WRONG_BYTE_COUNT", metadata=metadata),
            "RequestInfo": details.RequestInfo(request_id="7"),
            "RetryInfo": details.RetryInfo(retry_delay={"seconds": 1, "nanos": 500_000_000}),
        })

    def test_a_huge_message_keeps_its_code_and_typed_error(self):
        status, found = self.call_cpp("Huge")
        self.assertEqual((status.code, found["ErrorInfo"].reason), (3, "WRONG_BYTE_COUNT"))
        self.assertTrue(status.message.endswith("%%%... [cut]"))

    def test_an_error_of_any_size_keeps_its_code_and_typed_error_through_nginx(self):
        port = self.start_nginx()
        for byte in b"x%~\xff":
            for count in (10, 700, 1300, 1500, 2000, 5000, 200_000):
                status, found = self.call_cpp(f"Sized_{byte}_{count}_0", port)
                self.assertEqual((status.code, found["ErrorInfo"].reason), (3, "WRONG_BYTE_COUNT"))
                self.assertEqual(found["RequestInfo"].request_id, "7")
        self.assertEqual(self.failed_call("Sized_120_2000_6144", port).code(), grpc.StatusCode.UNAVAILABLE)

    def test_debug_info_is_sent_only_when_asked_for(self):
        status, found = self.call_cpp("Checked")
        self.assertEqual(status.message, "bad rank")
        self.assertEqual(found, {"ErrorInfo": details.ErrorInfo(domain="upshot", reason="INVALID_ARGUMENT")})
        _, found = self.call_cpp("Debug")
        self.assertIn("samples.cc:", found["DebugInfo"].stack_entries[0])
        self.assertIn("caused by DataLossError: disk 7", found["DebugInfo"].detail)

    def test_fatal_is_internal_and_text_is_valid(self):
        status, _ = self.call_cpp("Fatal")
        self.assertEqual((status.code, status.message), (13, "bad \ufffd byte"))

    def test_cpp_matches_an_error_from_python(self):
        expected = ["InvalidArgumentError: très mal", "required 64", 'request "req-1"', "wait 2000"]
        self.assertEqual(self.seen_by_cpp("Rich"), expected)

    def test_cpp_keeps_the_code_and_message_of_what_it_cannot_match(self):
        for method in ["Misfit", "Garbled", "Plain"]:
            self.assertEqual(self.seen_by_cpp(method), ["InvalidArgumentError: très mal"])

    def test_a_cpp_relay_passes_on_all_but_debug_info(self):
        status, found = self.call_cpp(self.python_port)
        self.assertEqual(status.message, "relaying: très mal")
        self.assertEqual(found, {
            "ErrorInfo": byte_count("64"),
            "RequestInfo": details.RequestInfo(request_id="req-1"),
            "RetryInfo": details.RetryInfo(retry_delay={"seconds": 2}),
            "BadRequest": BAD_REQUEST,
        })


if __name__ == "__main__":
    outcome.main()
