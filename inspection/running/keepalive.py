"""A pulled cable ends no request, so without this each one would hold a web thread for good."""

import socket
from contextlib import suppress
from pathlib import Path

_PROBES = {socket.TCP_KEEPIDLE: 60, socket.TCP_KEEPINTVL: 10, socket.TCP_KEEPCNT: 6}


def probe_silent_connections() -> None:
    """Granian has no such option, but each connection inherits it from the socket that it listens on."""
    for descriptor in Path("/proc/self/fd").iterdir():
        with suppress(OSError):
            if not str(descriptor.readlink()).startswith("socket:"):
                continue
            with socket.fromfd(int(descriptor.name), socket.AF_INET, socket.SOCK_STREAM) as found:
                if found.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN):
                    found.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
                    for option, value in _PROBES.items():
                        found.setsockopt(socket.IPPROTO_TCP, option, value)
