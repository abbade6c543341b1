"""Times Brixel and a baseline side by side, and holds figures against their targets."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

misses: list[str] = []


def judge(found: str, target: str, met: object) -> None:
    print(f"{found}. Target {target}: {'met' if met else 'MISSED'}", flush=True)
    if not met:
        misses.append(found)


@dataclass(frozen=True)
class Timing:
    work: str
    brixel_seconds: float
    baseline_seconds: float | None = None
    target: float | None = None  # the least ratio that counts as met

    @property
    def ratio(self) -> float:
        assert self.baseline_seconds is not None
        return self.baseline_seconds / self.brixel_seconds

    @property
    def missed(self) -> bool:
        return self.target is not None and self.ratio < self.target

    def __str__(self) -> str:
        alone = f"{self.work:<52} {self.brixel_seconds * 1e3:9.1f} ms"
        if self.baseline_seconds is None:
            return alone
        verdict = (
            "" if self.target is None else f"target {self.target:g}×: {'MISSED' if self.missed else 'met'}"
        )
        return f"{alone}  baseline {self.baseline_seconds * 1e3:9.1f} ms  {self.ratio:7.2f}×  {verdict}"


def side_by_side(
    work: str,
    brixel: Callable[[], object],
    baseline: Callable[[], object],
    *,
    target: float | None,
    rounds: int = 5,
) -> Timing:
    """Medians of alternating runs. Callers first check that both sides agree, which also warms them."""
    ours, theirs = zip(*[(timed(brixel)[0], timed(baseline)[0]) for _ in range(rounds)], strict=True)
    return Timing(work, statistics.median(ours), statistics.median(theirs), target)


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The seconds that one run takes, and what it gives."""
    start = time.perf_counter()
    outcome = work()
    return time.perf_counter() - start, outcome
