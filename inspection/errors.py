"""Refusals that have an HTTP status of their own. Any other InputError is a 400."""

from datasets.problems import InputError


class Forbidden(InputError):
    status = 403


class NotFound(InputError):
    status = 404

    def __init__(self, detail: str) -> None:
        super().__init__("not_found", detail)


class Conflict(InputError):
    status = 409


class TooLarge(InputError):
    status = 413

    def __init__(self, detail: str) -> None:
        super().__init__("too_large", detail)


class DiskFull(InputError):
    status = 507

    def __init__(self, detail: str = "The server's disk is full. Make room, and try again.") -> None:
        super().__init__("disk_full", detail)


class Overloaded(InputError):
    status = 503

    def __init__(self, detail: str) -> None:
        super().__init__("overloaded", f"{detail} Nothing was stored; send it again shortly.")


def status_of(error: InputError) -> int:
    return getattr(error, "status", 400)
