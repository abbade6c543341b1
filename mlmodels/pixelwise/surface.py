"""A fruit's pixels, and the marked ones that a method learns from. Light."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from datasets.fruit import Crop
from mlmodels.accepts import Alignment
from mlmodels.chemometrics.rows import Rows, repeat_numbers

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
Regions = Mapping[str, Mask]  # by class; each has the size of the fruit's box

_BLOCKS_A_SIDE = 6
_AROUND = np.mgrid[-1:2, -1:2].reshape(2, 9, 1)


@dataclass(frozen=True, eq=False)
class Surface:
    """A fruit's crop, and how it is brought onto a model's bands."""

    crop: Crop
    alignment: Alignment = field(default_factory=Alignment)

    @classmethod
    def of(cls, values: Floats, mask: Mask) -> "Surface":
        """From plain values (height, width, band), which need not be a scan's."""
        return cls(Crop(values, mask, mask, None, "reflectance"))

    @property
    def mask(self) -> Mask:
        return self.crop.mask

    @property
    def usable(self) -> Mask:
        return self.crop.usable

    @cached_property
    def pixels(self) -> Floats:
        """Pixel, band: those of `mask`, in reading order."""
        if self.mask.all():  # a whole frame needs no copy
            return self.alignment(self.crop.values.reshape(self.mask.size, -1))
        pick = self.alignment.pick
        return self.alignment(self.crop.spectra()) if pick is None else self.crop.spectra(pick)

    def lay_out(self, values: Floats) -> Floats:
        """From (pixel, channel) to (channel, height, width), with zeros off the fruit."""
        planes = np.zeros((values.shape[1], *self.mask.shape), np.float32)
        for plane, channel in zip(planes, values.T, strict=True):
            plane[self.mask] = channel
        return planes


class Drawn(NamedTuple):
    """Some marked pixels of each class."""

    spectra: Floats
    low_pass: Floats  # the mean of each one's 3 × 3 neighbourhood
    names: NDArray[np.str_]
    blocks: NDArray[np.intp]  # which part of the fruit each lies in

    @classmethod
    def of(cls, surface: Surface, regions: Regions, count: int) -> "Drawn":
        random, (height, width) = np.random.default_rng(0), surface.mask.shape
        places = {
            name: random.permutation(np.flatnonzero(regions[name] & surface.usable))[:count]
            for name in sorted(regions)
        }
        down, across = np.divmod(np.concatenate([np.zeros(0, int), *places.values()]), width)
        rows = np.cumsum(surface.mask).reshape(height, width) - 1
        near = (down + _AROUND[0]).clip(0, height - 1), (across + _AROUND[1]).clip(0, width - 1)
        neighbours = np.where(surface.usable[near], rows[near], rows[down, across])
        return cls(
            surface.pixels[rows[down, across]],
            surface.pixels[neighbours].mean(0),
            np.repeat(np.array(list(places), str), [len(some) for some in places.values()]),
            down * _BLOCKS_A_SIDE // height * _BLOCKS_A_SIDE + across * _BLOCKS_A_SIDE // width,
        )


class Marked(NamedTuple):
    """One fruit in one scan. Its pixels stay on disk until they are asked for."""

    sample: str
    size: int  # the longer side of its box
    drawn: Drawn
    surface: Callable[[], Surface]
    regions: Callable[[], Regions]


@dataclass(frozen=True, eq=False)
class Markings:
    """The marked fruit that one fit learns from."""

    fruit: Sequence[Marked]
    classes: Sequence[str]
    sound: int | None
    wavelengths_nm: NDArray[np.float64] | None
    seed: int

    def pixels(self, count: int) -> tuple[Rows, Floats]:
        """About `count` pixels, shared evenly among classes and then among fruit, and their low-pass values.

        Inner folds keep each fruit whole, except one that alone holds a class: that is cut into blocks.
        """
        spectra, low_pass, names, blocks = map(
            np.concatenate, zip(*(one.drawn for one in self.fruit), strict=True)
        )
        targets = np.searchsorted(self.classes, names)
        codes = np.unique([one.sample for one in self.fruit], return_inverse=True)[1]
        samples = np.repeat(codes, [len(one.drawn.names) for one in self.fruit])
        random, kept, cut = np.random.default_rng(self.seed), [], []
        for target in np.unique(targets):
            own = random.permutation(np.flatnonzero(targets == target))
            kept.append(
                own[np.argsort(repeat_numbers(samples[own]), kind="stable")[: count // len(self.classes)]]
            )
            if not np.ptp(samples[own]):
                cut.append(samples[own[0]])
        groups = samples * _BLOCKS_A_SIDE**2 + np.where(np.isin(samples, cut), blocks, 0)
        rows = Rows(spectra, targets, groups, len(self.classes), self.wavelengths_nm, self.seed)
        chosen = np.sort(np.concatenate(kept))
        return rows[chosen], low_pass[chosen]
