"""Where models run."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext

import torch
from torch import nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from datasets.parallel import Answer, Item, one_to_a_core


def best_device() -> torch.device:
    if not torch.cuda.is_available():
        return torch.device("cpu")
    # By default cuDNN rounds to ten bits, and a model would answer otherwise than on a CPU or as ONNX.
    torch.backends.cudnn.allow_tf32 = False
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # torch 2.9 asks for it in `repeatable`
    return torch.device("cuda")


def placed(predictor: nn.Module) -> nn.Module:
    """A network goes to the GPU. Methods that hold only arrays are a few small products, and stay."""
    return predictor.to(best_device()) if list(predictor.parameters()) else predictor


@contextmanager
def repeatable(seed: int, device: torch.device) -> Iterator[None]:
    """Seeds what is drawn inside. On a GPU it also adds gradients up in a fixed order, as a CPU does."""
    gpus = [device] * (device.type == "cuda")
    with torch.random.fork_rng(gpus), _in_a_fixed_order() if gpus else nullcontext():
        torch.default_generator.manual_seed(seed)
        if gpus:
            torch.cuda.manual_seed(seed)
        yield


@contextmanager
def _in_a_fixed_order() -> Iterator[None]:
    """A step that torch cannot order only warns, and then fused attention is not ordered either."""
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        with sdpa_kernel(SDPBackend.MATH):
            yield
    finally:
        torch.use_deterministic_algorithms(False)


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
