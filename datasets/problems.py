"""The two ways to tell a person that something is wrong with their input."""

from dataclasses import dataclass


class InputError(ValueError):
    """Input that cannot be used. `code` is stable; `detail` names the file, the cause and what to do."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail


@dataclass(frozen=True)
class Check:
    """A failed check or a warning: the input is kept, but a person should know."""

    code: str
    detail: str
