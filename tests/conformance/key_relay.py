"""Adds a bearer key to each request, which the official checker cannot do. All else passes unchanged."""

import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class _Handler(socketserver.StreamRequestHandler):
    def handle(self):
        head = []
        while (line := self.rfile.readline()).strip():
            head += [] if line.lower().startswith(b"connection:") else [line]
        if not head:
            return
        # With one request to a connection, only its head needs to be read.
        head.append(f"Authorization: Bearer {self.server.key}\r\nConnection: close\r\n\r\n".encode())
        with socket.create_connection(("127.0.0.1", self.server.target_port)) as target:
            target.sendall(b"".join(head))
            body = threading.Thread(target=_copy, args=(self.rfile.read1, target), daemon=True)
            body.start()
            _copy(target.recv, self.connection)
            body.join()


def _copy(read, sink):
    with suppress(OSError):
        while chunk := read(65536):
            sink.sendall(chunk)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


@contextmanager
def key_relay(url, key):
    """Gives the URL at which the server needs no key."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Handler) as relay:
        relay.daemon_threads, relay.key, relay.target_port = True, key, urlsplit(url).port
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{relay.server_address[1]}{urlsplit(url).path}"
        finally:
            relay.shutdown()
