"""Times Brixel and a baseline side by side, and holds figures against their targets."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

misses: list[str] = []


def judge(found: str, target: str, met: object) -> None:
    print(f"{found}. Target {target}: {'met' if met else 'MISSED'}", flush=True)
    if not met:
        misses.append(found)


@dataclass(frozen=True)
class Timing:
    work: str
    brixel_seconds: float
    baseline_seconds: float
    target: float | None  # the least ratio that counts as met

    @property
    def ratio(self) -> float:
        return self.baseline_seconds / self.brixel_seconds

    @property
    def missed(self) -> bool:
        return self.target is not None and self.ratio < self.target

    def __str__(self) -> str:
        verdict = (
            "" if self.target is None else f"target {self.target:g}×: {'MISSED' if self.missed else 'met'}"
        )
        return (
            f"{self.work:<52} {self.brixel_seconds * 1e3:9.1f} ms"
            f"  baseline {self.baseline_seconds * 1e3:9.1f} ms"
            f"  {self.ratio:7.2f}×  {verdict}"
        )


def side_by_side(
    work: str,
    brixel: Callable[[], object],
    baseline: Callable[[], object],
    *,
    target: float | None,
    rounds: int = 5,
) -> Timing:
    """Medians of alternating runs. Callers first check that both sides agree, which also warms them."""
    ours, theirs = zip(*[(_seconds(brixel), _seconds(baseline)) for _ in range(rounds)], strict=True)
    return Timing(work, statistics.median(ours), statistics.median(theirs), target)


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
