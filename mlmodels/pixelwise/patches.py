"""What each network of `patch_cnn` trains on: labelled patches, turned and flipped."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from mlmodels.device import best_device
from mlmodels.networks.descent import Examples
from mlmodels.shelf import Shelf

DAMAGED_ABOVE, MOSTLY = 0.25, 0.5  # the study's shares of a patch

_PATCHES_A_FRUIT = 512
# Of a rare class against the commonest. More finds faint damage in a photo, but draws it larger.
_MOST_WEIGHT_IN_COLOUR, _MOST_WEIGHT = 10, 3
_ZOOM, _SHIFT, _COLOUR, _SPECTRAL_DRIFT = 0.35, 0.25, 0.2, 0.4


class Sheet(NamedTuple):
    """One fruit in its square."""

    sample: int
    features: Tensor  # channel, side, side
    marks: Tensor  # class, side, side: the share of each pixel that is marked so
    inside: Tensor  # side, side


def study_labels(marks: Tensor, inside: Tensor, patch: int, harmless: Tensor) -> Tensor:
    """Each patch's class by the study's rule, with the background last, or -1 where it fits none."""
    shares = functional.avg_pool2d(torch.cat([marks, ~inside[None]]), patch, patch // 2).flatten(1)
    widest, defect = (shares[:-1] * ~harmless[:, None]).max(0)
    most, common = shares.max(0)
    return torch.where(widest > DAMAGED_ABOVE, defect, torch.where(most > MOSTLY, common, -1))


def lone_patches(sheets: Iterable[Sheet], network: nn.Module, patch: int, harmless: Tensor) -> Examples:
    """An example is one patch. Those of a rare class come several times, or it would never be learned."""
    shelf, labels, samples = Shelf(), [], []
    for sheet in sheets:
        patches = sheet.features.unfold(1, patch, patch // 2).unfold(2, patch, patch // 2).flatten(1, 2)
        for index, label in enumerate(study_labels(sheet.marks, sheet.inside, patch, harmless).tolist()):
            if label >= 0:
                shelf.append(patches[:, index].numpy())
                labels.append(label)
                samples.append(sheet.sample)
    counts = np.bincount(np.array(labels, int), minlength=1)
    places = np.repeat(
        np.arange(len(labels)), (counts.max() // counts[labels]).clip(max=_MOST_WEIGHT_IN_COLOUR)
    )
    wanted = torch.eye(len(harmless) + 1, device=best_device())[np.array(labels, int)[places]]

    def score(rows: list[int], random: Generator | None) -> tuple[Tensor, Tensor]:
        patches = shelf.stack(places[rows].tolist())
        for one in patches if random else ():
            assert random
            one[...] = np.rot90(one[..., :: random.choice([-1, 1])], int(random.integers(4)), (1, 2)).copy()
        return network(torch.from_numpy(patches).to(wanted)).flatten(1), wanted[rows]

    return Examples(wanted, np.array(samples)[places], score)


def patches_in_context(sheets: Iterable[Sheet], network: nn.Module, classes: int, colour: bool) -> Examples:
    """An example is one class on one fruit. Training adds many of its patches, with classes balanced."""
    shelf, examples, areas = Shelf(), [], torch.zeros(classes)
    for sheet in sheets:
        own = sheet.marks.sum((1, 2))
        examples += [(len(shelf), sheet.sample, marked) for marked in own.nonzero()[:, 0].tolist()]
        shelf.append(torch.cat([sheet.marks, sheet.inside[None], sheet.features]).half().numpy())
        areas += own / own.sum().clamp(min=1e-6)
    places, samples, marked = np.array(examples, np.intp).reshape(-1, 3).T
    wanted = torch.eye(classes, device=best_device())[marked]
    weights = (areas.max() / areas).clamp(max=_MOST_WEIGHT_IN_COLOUR if colour else _MOST_WEIGHT).to(wanted)

    def score(rows: list[int], random: Generator | None) -> tuple[Tensor, Tensor]:
        stacked = torch.from_numpy(shelf.stack(places[rows].tolist())).to(wanted.device).float()
        if random:
            stacked = _moved(stacked)
        marks, inside, features = stacked.tensor_split([classes, classes + 1], 1)
        if random:
            features = _tinted(features, colour) * inside
        logs = network(features.contiguous(memory_format=torch.channels_last)).flatten(2).log_softmax(1)
        marks = functional.avg_pool2d(marks, 2).flatten(2)
        whole = _over_the_region(logs.detach(), marks, wanted[rows])
        if not random:
            return whole, wanted[rows]
        chances = (weights @ marks).flatten()
        drawn = torch.multinomial(chances + 1e-12, _PATCHES_A_FRUIT * len(rows), replacement=True)
        logs, shares = (values.transpose(1, 2).flatten(0, 1)[drawn] for values in (logs, marks))
        shares = functional.normalize(shares * weights, p=1)
        return torch.cat([whole, logs]), torch.cat([wanted[rows], shares])

    return Examples(wanted, samples, score)


def _over_the_region(logs: Tensor, marks: Tensor, wanted: Tensor) -> Tensor:
    """For the curves: scores whose loss is the mean loss of the region's patches."""
    region = functional.normalize((wanted[:, None] @ marks)[:, 0], p=1)[..., None]
    right = ((logs @ region)[..., 0] * wanted).sum(1, keepdim=True).exp()
    others = functional.normalize((logs.exp() @ region)[..., 0] * (1 - wanted), p=1)
    return (right * wanted + (1 - right) * others + 1e-9).log()


def _moved(squares: Tensor) -> Tensor:
    """Each turned by any angle, flipped, zoomed and shifted."""
    turn, zoom, flip, *shift = 2 * torch.rand(5, len(squares), device=squares.device) - 1
    cos, sin = (part(torch.pi * turn) * (_ZOOM * zoom).exp() for part in (torch.cos, torch.sin))
    flip = flip.sign()
    matrices = torch.stack([cos * flip, -sin, _SHIFT * shift[0], sin * flip, cos, _SHIFT * shift[1]], 1)
    grid = functional.affine_grid(matrices.view(-1, 2, 3), list(squares.shape), align_corners=False)
    return functional.grid_sample(squares, grid, align_corners=False)


def _tinted(features: Tensor, colour: bool) -> Tensor:
    """As under other light, or for a cube as on another fruit."""
    count, channels = features.shape[:2]
    each = torch.randn(count, channels, 1, 1, device=features.device)
    if not colour:
        return features + _SPECTRAL_DRIFT * each
    contrast, light = _COLOUR * torch.randn(2, count, 1, 1, 1, device=features.device)
    return torch.addcmul(1.5 * light + 0.6 * _COLOUR * each, features, contrast.exp())
