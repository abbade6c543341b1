"""A running server, as `serve`, `web` and `demo` start it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from inspection.running import supervisor
from inspection.running.address import DEFAULT_PORT, Address
from inspection.running.installation import prepare

_LAST_URL = "address"


@contextmanager
def serving(address: Address, *, with_workers: bool) -> Iterator[None]:
    prepare()
    from inspection.broker.app import QUEUES

    workers = supervisor.workers(QUEUES if with_workers else ())
    with supervisor.running([supervisor.web_server(address.host, address.port), *workers]):
        address.wait_until_served()
        (settings.BRIXEL_HOME / _LAST_URL).write_text(address.url)
        yield


def serve_until_stopped(address: Address, *, with_workers: bool) -> None:
    with serving(address, with_workers=with_workers):
        from inspection.services.accounts import ensure_administrator, set_password_path

        print(f"Brixel is at {address.url}/ and stores everything in {settings.BRIXEL_HOME}")
        if not (administrator := ensure_administrator()).has_usable_password():
            print(f"Set the password of {administrator} with this one-time link:")
            print(f"  {last_url()}{set_password_path(administrator)}")
        print("Ctrl-C stops it.", flush=True)
        supervisor.wait_until_stopped()


def last_url() -> str:
    """For links that commands print: the proxy's address, or where the server last listened."""
    if settings.SECURE_SSL_REDIRECT and settings.ALLOWED_HOSTS[0] != "*":
        return f"https://{settings.ALLOWED_HOSTS[0].lstrip('.')}"
    path = settings.BRIXEL_HOME / _LAST_URL
    return path.read_text() if path.exists() else Address("127.0.0.1", DEFAULT_PORT).url
