"""What a family of models says about itself, so that any of its methods can be exported."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray
from torch import nn


class Port(NamedTuple):
    """One float32 input or output."""

    name: str
    axes: tuple[int | str, ...]  # a size, or the name of an axis of any size; the first is "batch"
    meaning: str  # for the model card


@dataclass(frozen=True)
class Graph:
    """`module` is traced once, so nothing in it may branch on a tensor's values or on a named axis.

    `recipe` is Python for the model card, with numpy as `np` and the ONNX `session` at hand. It defines
    `answer(...)`, which goes from what a user has of one fruit to the server's answer for that fruit.
    `example` then calls it on made-up arrays of the right shapes.
    """

    module: nn.Module  # wraps the server's own predictor; takes the inputs in order
    inputs: Sequence[Port]
    steps: str  # what stays outside the graph, in Markdown
    recipe: str
    example: str
    outputs: Sequence[Port] = ()  # by default one: each fruit's number, or its probabilities


class Trial(NamedTuple):
    """The graph's inputs for some fruit, and the first output as the server's own code computes it."""

    inputs: Sequence[NDArray[Any]]
    expected: NDArray[Any]


def recipe_of(name: str, **constants: float) -> str:
    """A longer recipe, kept as recipes/NAME.txt, after the numbers that differ from model to model."""
    text = (Path(__file__).parent / "recipes" / f"{name}.txt").read_text(encoding="utf-8")
    return "".join(f"{key} = {value!r}\n" for key, value in constants.items()) + f"\n\n{text}"
