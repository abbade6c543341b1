"""Which fruit of a new segmentation is which of an old one. Only overlapping masks say so."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from datasets.fruit import Fruit, overlap

_SUBSTANTIAL = 0.3  # of the smaller mask


def coincide(a: Fruit, b: Fruit) -> bool:
    if not (ratio := overlap(a, b)):
        return False
    areas = np.count_nonzero(a.mask), np.count_nonzero(b.mask)
    return bool(ratio * sum(areas) / (1 + ratio) >= _SUBSTANTIAL * min(areas))


def predecessors(new: Sequence[Fruit], old: Sequence[Fruit]) -> dict[int, int]:
    """From an index into `new` to one into `old`. A mask that was split or joined has no heir."""
    pairs = [(i, j) for i, a in enumerate(new) for j, b in enumerate(old) if coincide(a, b)]
    new_counts, old_counts = Counter(i for i, _ in pairs), Counter(j for _, j in pairs)
    return {i: j for i, j in pairs if new_counts[i] == old_counts[j] == 1}
