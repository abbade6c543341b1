"""Who may use the last of the disk. Prediction inputs give way first, then uploads; answers come last."""

import shutil

from django.conf import settings

from inspection.errors import DiskFull

_GB = 2**30
_FOR_ROWS = 4 * 2**20  # not even a prediction's passing input takes this


def is_low() -> bool:
    disk = shutil.disk_usage(settings.BRIXEL_HOME)
    return disk.free < _mark(settings.BRIXEL_LOW_DISK_GB, min(20 * _GB, disk.total / 10))


def room(*, passing: bool = False) -> int:
    """The bytes that an upload may take. A `passing` one, a prediction's input, may borrow the reserve."""
    disk = shutil.disk_usage(settings.BRIXEL_HOME)
    reserve = _FOR_ROWS if passing else _mark(settings.BRIXEL_RESERVE_GB, min(_GB, disk.total / 20))
    return max(0, int(disk.free - reserve))


def require_room(size: int, *, passing: bool = False) -> None:
    if size > (left := room(passing=passing)):
        raise DiskFull(
            f"The server's disk has room for {left:,} more bytes, which is too little for this upload. "
            "Empty the bin or make room, and send it again."
        )


def _mark(set_gb: float | None, default: float) -> float:
    return default if set_gb is None else set_gb * _GB
