"""Serves MiniStack's DynamoDB and nothing else, for the fault enumeration.

That makes about a million small requests, and MiniStack's gateway costs more for each than its DynamoDB does.
"""

import functools
import gc
import os
import socketserver
import threading

from ministack.services import dynamodb

one_at_a_time = threading.Lock()

# Pure functions of a text, which the same few numbers and expressions reach over and over.
for name in ("_number_size_bytes", "_number_error", "_ddb_canonicalize_number", "_condition_syntax_error", "_tokenize"):
    setattr(dynamodb, name, functools.lru_cache(maxsize=4096)(getattr(dynamodb, name)))
gc.freeze()
gc.set_threshold(50_000)


def answer(headers, body):
    if "x-amz-target" not in headers:
        return 200, b"{}"  # The health check.
    if headers["x-amz-target"] == "Batch":
        # A line for each request and each reply. HTTP itself costs more than most requests.
        requests = (line.split(b" ", 1) for line in body.split(b"\n"))
        replies = (answer({**headers, "x-amz-target": target.decode()}, each) for target, each in requests)
        return 200, b"\n".join(b"%d %s" % reply for reply in replies)
    with one_at_a_time:
        try:
            # A coroutine that never waits, so its first step is its last.
            dynamodb.handle_request("POST", "/", headers, body, {}).send(None)
        except StopIteration as done:
            status, _, reply = done.value
            return status, reply if isinstance(reply, bytes) else reply.encode()


class Connection(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        while self.rfile.readline():
            headers = {}
            while line := self.rfile.readline().decode().strip():
                name, _, value = line.partition(":")
                headers[name.lower()] = value.strip()
            status, reply = answer(headers, self.rfile.read(int(headers.get("content-length", 0))))
            head = b"HTTP/1.1 %d \r\nx-batch-target: Batch\r\ncontent-length: %d\r\n\r\n" % (status, len(reply))
            self.wfile.write(head + reply)


# The default of 5 resets connections when many runs start at once on a busy machine.
socketserver.ThreadingTCPServer.request_queue_size = 128
socketserver.ThreadingTCPServer(("127.0.0.1", int(os.environ["GATEWAY_PORT"])), Connection).serve_forever()
