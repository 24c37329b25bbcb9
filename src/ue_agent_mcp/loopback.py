"""Listening on a port that only this computer can reach."""

import argparse
import errno
import socket
import sys

HOST = "127.0.0.1"


class PortError(Exception):
    """The port cannot be opened. The message is for the person."""


def listen(port: int, flag: str = "--http") -> socket.socket:
    """`flag` is the option with which the person chooses the port."""
    # With no protocol named, asyncio leaves Nagle's algorithm on, which adds 40 ms to each call.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if sys.platform == "win32":  # where SO_REUSEADDR would share the port with whoever has it
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        else:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((HOST, port))
        listener.listen()
    except OSError as error:
        listener.close()
        cause = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
        raise PortError(
            f"Port {port} cannot be opened: {cause}. Choose another with {flag} PORT; 0 takes any free one."
        ) from None
    return listener


def port_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) < 65536):
        raise argparse.ArgumentTypeError(f"expected a port from 0 to 65535, not {text!r}")
    return int(text)
