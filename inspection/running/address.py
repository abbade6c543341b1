"""Where the web server listens, and what it tells a person about that."""

import ipaddress
import os
import socket
import time
from argparse import ArgumentParser
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPConnection

from datasets.problems import InputError

DEFAULT_PORT = 8000
_START_SECONDS = 120


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", help="0.0.0.0 serves the whole network (default: loopback)"
    )
    parser.add_argument("--port", type=int, help=f"0 takes any free one (default: {DEFAULT_PORT})")


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @classmethod
    def free(cls, host: str, port: int | None) -> "Address":
        """Granian would share a busy port with another server in silence, so this tries it first."""
        port = DEFAULT_PORT if port is None else port
        try:
            family, *_, place = socket.getaddrinfo(
                host, None, socket.AF_INET6 if ":" in host else socket.AF_INET
            )[0]
            with socket.create_server((place[0], port), family=family) as trial:
                address = cls(*trial.getsockname()[:2])
        except (OSError, OverflowError) as error:
            raise InputError(
                "address_in_use",
                f"Cannot listen on {host}:{port} ({error}). Choose another --port or --host.",
            ) from None
        if not ipaddress.ip_address(address.host).is_loopback:
            os.environ.setdefault("BRIXEL_ALLOWED_HOSTS", "*")  # lab PCs reach it by any name or number
        return address

    @property
    def url(self) -> str:
        host = "127.0.0.1" if self.host == "0.0.0.0" else "::1" if self.host == "::" else self.host
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    def wait_until_served(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while time.monotonic() < deadline:
            connection = HTTPConnection(self.url.removeprefix("http://"), timeout=_START_SECONDS)
            with suppress(OSError):
                connection.request("GET", "/healthz")
                connection.getresponse()
                return connection.close()
            time.sleep(0.05)
        raise InputError("not_started", "The web server did not start. The lines above say why.")
