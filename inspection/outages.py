"""Tells the machine's failures from Brixel's own, whichever library reports them."""

import errno

from django.db import InterfaceError, OperationalError

# torch and OpenCV raise no MemoryError.
_NO_MEMORY_WORDS = ("can't allocate memory", "out of memory", "insufficient memory", "bad_alloc")


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    cause = error.__cause__
    return (
        getattr(cause, "sqlite_errorname", "") == "SQLITE_FULL"
        or getattr(cause, "sqlstate", "") == "53100"
        or "No space left on device" in str(error)
    )


def is_database_away(error: BaseException) -> bool:
    """Or too busy. Either way, trying again can help."""
    is_faulty_sql = getattr(error.__cause__, "sqlite_errorname", "") == "SQLITE_ERROR"
    return isinstance(error, OperationalError | InterfaceError) and not is_faulty_sql


def is_out_of_memory(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno == errno.ENOMEM
    return isinstance(error, MemoryError) or any(words in str(error).lower() for words in _NO_MEMORY_WORDS)
