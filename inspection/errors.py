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


def status_of(error: InputError) -> int:
    return getattr(error, "status", 400)
