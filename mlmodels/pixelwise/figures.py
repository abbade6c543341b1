"""How well class maps agree with marked regions. Light."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean

from pydantic import BaseModel, Field

Confusion = Mapping[str, Mapping[str, int]]  # by marked class, then by answer


class ClassFigures(BaseModel):
    pixels: int
    recall: float
    precision: float | None
    iou: float


class PixelFigures(BaseModel):
    """Of the marked pixels. Those of one fruit are alike, so they are far less evidence than their count."""

    pixels: int
    accuracy: float
    balanced_accuracy: float = Field(description="The mean of the marked classes' recalls.")
    by_class: dict[str, ClassFigures]
    confusion: dict[str, dict[str, int]] = Field(description="By marked class, then by answer.")


def summed(confusions: Iterable[Confusion]) -> dict[str, dict[str, int]]:
    total: dict[str, Counter[str]] = defaultdict(Counter)
    for confusion in confusions:
        for name, answers in confusion.items():
            total[name].update(answers)
    return {name: dict(total[name]) for name in sorted(total) if total[name].total()}


def pixel_figures(confusions: Iterable[Confusion]) -> PixelFigures | None:
    if not (confusion := summed(confusions)):
        return None
    by_class = {}
    for name, answers in confusion.items():
        right, marked = answers.get(name, 0), sum(answers.values())
        answered = sum(row.get(name, 0) for row in confusion.values())
        by_class[name] = ClassFigures(
            pixels=marked,
            recall=right / marked,
            precision=right / answered if answered else None,
            iou=right / (marked + answered - right),
        )
    count = sum(one.pixels for one in by_class.values())
    return PixelFigures(
        pixels=count,
        accuracy=sum(answers.get(name, 0) for name, answers in confusion.items()) / count,
        balanced_accuracy=fmean(one.recall for one in by_class.values()),
        by_class=by_class,
        confusion=confusion,
    )
