"""A prediction's results as lines for a terminal."""

from collections.abc import Iterator, Mapping
from typing import Any


def answer_lines(answer: Mapping[str, Any]) -> Iterator[str]:
    for result in answer["results"]:
        if result["probabilities"]:
            text = f"{result['value']:<16} {result['probabilities'][result['value']]:4.0%}"
        else:
            text = f"{result['value']:<10.4g}"
        if interval := result["interval"]:
            text += f" 90% range {interval[0]:.4g} to {interval[1]:.4g}"
        doubt = "" if result["in_domain"] else "  unlike the training fruit"
        yield f"{result['position']:>5}  {text}  {result.get('sample') or ''}".rstrip() + doubt
    for warning in answer["warnings"]:
        yield f"  Warning: {warning['detail']}"
