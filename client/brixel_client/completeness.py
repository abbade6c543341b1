"""Whether a camera has finished writing an ENVI file, going by the size that its header states."""

import math
import re
from collections.abc import Sequence

from brixel_client.files import File

_BYTES = {1: 1, 2: 2, 3: 4, 4: 4, 5: 8, 12: 2, 13: 4, 14: 8, 15: 8}  # by ENVI's data type
_NUMBER = re.compile(rb"^\s*([a-z ]+?)\s*=\s*(\d+)\s*$", re.IGNORECASE | re.MULTILINE)


def is_cut_short(files: Sequence[File]) -> bool:
    for header in (file for file in files if file.path.suffix.lower() == ".hdr"):
        stated = {name.lower(): int(value) for name, value in _NUMBER.findall(header.path.read_bytes())}
        values = math.prod(stated.get(name, 0) for name in (b"samples", b"lines", b"bands"))
        wanted = stated.get(b"header offset", 0) + values * _BYTES.get(stated.get(b"data type", 1), 1)
        stem = header.path.with_suffix("")
        data = [file for file in files if file != header and stem in (file.path, file.path.with_suffix(""))]
        if not values or max((file.size for file in data), default=0) < wanted:
            return True
    return False
