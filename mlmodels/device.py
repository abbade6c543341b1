"""Where models run."""

from collections.abc import Callable, Sequence

import torch
from torch import nn

from datasets.parallel import Answer, Item, one_to_a_core


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def device_of(module: nn.Module) -> torch.device:
    return next(module.buffers()).device


def for_each_fruit(
    work: Callable[[Item], Answer], fruit: Sequence[Item], *, light: bool = False
) -> list[Answer]:
    """`one_to_a_core`, with torch's threads shared out among the fruit.

    `light` work gets one each, since waking another for each small step takes longer than the step.
    """
    threads = torch.get_num_threads()

    def with_its_share(one: Item) -> Answer:
        torch.set_num_threads(1 if light else max(1, threads // len(fruit)))
        return work(one)

    try:
        return one_to_a_core(with_its_share, fruit)
    finally:
        torch.set_num_threads(threads)
