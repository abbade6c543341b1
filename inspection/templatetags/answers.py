from collections.abc import Sequence
from math import floor, isfinite, log10

from django import template

register = template.Library()


@register.filter
def as_sure_as(value: float, interval: Sequence[float] | None) -> str:
    """With the decimals that give two digits of the interval's reach, so that a column's are equal."""
    reach = (interval[1] - interval[0]) / 2 if interval else 0
    if reach <= 0 or not isfinite(reach):
        return f"{value:.4g}"
    return f"{value:z.{max(0, 1 - floor(log10(float(f'{reach:.2g}'))))}f}"
