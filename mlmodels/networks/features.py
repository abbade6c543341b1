"""From each pixel's spectrum to the channels that a network sees."""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import ndimage
from torch import Tensor, nn
from torch.nn import functional

from mlmodels.chemometrics.mnf import mnf
from mlmodels.chemometrics.operators import savitzky_golay_matrix
from mlmodels.device import device_of
from mlmodels.framing import Square, Squares

_TINY = 1e-12
_DERIVATIVE_WINDOW = 11
_BANDS_AT_ONCE = 16
_FITTING_PIXELS = 40_000
_MOST_DEVIATIONS = 10.0  # one odd pixel must not decide a fruit
_MOST_BLEMISH = 0.2  # or glints would set the channel's scale


class PixelFeatures(nn.Module):
    """Corrects each spectrum, projects it on MNF components (Green and others, 1988) and standardises it.

    SNV removes a pixel's level and contrast, so they come back as two channels. A third is its level against
    the fruit's shading, and a fourth is the outline. Everything off the fruit is zero.
    """

    derivative: Tensor
    projection: Tensor
    mean: Tensor
    factor: Tensor

    def __init__(self, bands: int, components: int, *, snv: bool) -> None:
        super().__init__()
        self.snv, self.components = snv, min(components, bands)
        self.channels = (self.components or bands) + 4 * snv
        self.register_buffer("derivative", torch.zeros((0, 0) if snv else (bands, bands)))
        self.register_buffer("projection", torch.zeros(bands, self.components))
        self.register_buffer("mean", torch.zeros(self.channels))
        self.register_buffer("factor", torch.ones(self.channels))

    def forward(self, square: Square) -> Tensor:
        """Side, side, channel."""
        corrected, aside = self.correct(square)
        return self.lay_out(self.standardise(corrected, aside), square)

    def correct(self, square: Square) -> tuple[Tensor, Tensor]:
        """Each pixel's corrected spectrum, and the channels that are kept aside."""
        pixels = torch.from_numpy(square.pixels).to(device_of(self))
        if not self.snv:
            slopes = self._differentiate(pixels)
            return functional.normalize(slopes, dim=1, eps=_TINY, out=slopes), pixels[:, :0]
        level = pixels.mean(1, keepdim=True)
        centred = pixels - level
        contrast = torch.linalg.vector_norm(centred, dim=1, keepdim=True) / pixels.shape[1] ** 0.5
        blemish = torch.from_numpy(_blemish(level.cpu().numpy(), square.inside)).to(level)
        aside = torch.cat([level, contrast, blemish, torch.ones_like(level)], 1)
        return centred / contrast.clamp(min=_TINY), aside

    def standardise(self, corrected: Tensor, aside: Tensor) -> Tensor:
        standard = torch.addcmul(-self.mean * self.factor, self._channels(corrected, aside), self.factor)
        return standard.clamp_(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)

    def lay_out(self, channels: Tensor, square: Square) -> Tensor:
        places = torch.from_numpy(np.flatnonzero(square.inside)).to(channels.device)
        # numpy asks for huge pages, so its zeros cost half as much to fill as torch's.
        zeros = torch.from_numpy(np.zeros((square.inside.size, self.channels), np.float32)).to(channels)
        return zeros.index_copy_(0, places, channels).view(*square.inside.shape, -1)

    def fit(
        self, squares: Squares, usual: Squares, wavelengths_nm: NDArray[np.float64] | None, seed: int
    ) -> None:
        """Zero becomes the typical pixel of the `usual` fruit, so that masking leaves sound flesh."""
        if not self.snv:
            matrix = savitzky_golay_matrix(len(self.derivative), _DERIVATIVE_WINDOW, 2, 1, wavelengths_nm)
            self.derivative.copy_(torch.from_numpy(matrix))
        random = np.random.default_rng(seed)
        spectra, neighbours, aside = self._sample(squares, _FITTING_PIXELS, random)
        if self.components:
            self.projection.copy_(mnf(spectra, spectra - neighbours, self.components))
        spread = self._channels(spectra, aside).std(0, correction=0)
        spectra, _, aside = self._sample(usual, _FITTING_PIXELS // 5, random)
        self.mean.copy_(self._channels(spectra, aside).median(0).values)
        # In MNF's units noise is 1, so a component far below that holds only rounding.
        spread[: self.components].clamp_(min=0.5)
        self.factor.copy_(1 / torch.where(spread > 1e-5 * self.mean.abs() + _TINY, spread, 1))
        if self.snv:
            self.mean[-1] = 0

    def _differentiate(self, pixels: Tensor) -> Tensor:
        """`pixels @ derivative`, without the zeros that lie outside the filter's window."""
        slopes, bands = torch.empty_like(pixels), pixels.shape[1]
        for first in range(0, bands, _BANDS_AT_ONCE):
            own = slice(first, first + _BANDS_AT_ONCE)
            start = max(0, min(first - _DERIVATIVE_WINDOW // 2, bands - _DERIVATIVE_WINDOW))
            near = slice(start, own.stop + _DERIVATIVE_WINDOW // 2)
            torch.mm(pixels[:, near], self.derivative[near, own], out=slopes[:, own])
        return slopes

    def _channels(self, corrected: Tensor, aside: Tensor) -> Tensor:
        channels = corrected @ self.projection if self.components else corrected
        return torch.cat([channels, aside], 1) if self.snv else channels

    def _sample(
        self, squares: Squares, count: int, random: np.random.Generator
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Some corrected pixels of every fruit, the pixel next to each, and their channels kept aside."""
        parts = []
        for square in squares:
            some = random.permutation(len(square.pixels))[: -(-count // len(squares))]
            touching = np.append(np.diff(np.flatnonzero(square.inside)) == 1, False)
            corrected, aside = self.correct(square)
            parts.append((corrected[some], corrected[some + touching[some]], aside[some]))
        spectra, neighbours, aside = map(torch.cat, zip(*parts, strict=True))
        return spectra, neighbours, aside


def _blemish(level: NDArray[np.float32], inside: NDArray[np.bool_]) -> NDArray[np.float64]:
    """How much lighter or darker each pixel is than a smooth, rounded fruit would be there.

    A bruise often does little but darken, and by far less than curvature does.
    """
    down, right = np.array(np.nonzero(inside)) / len(inside) - 0.5
    depth = ndimage.distance_transform_edt(np.pad(inside, 1))[1:-1, 1:-1][inside] / len(inside)
    dome = [np.ones_like(down), down, right, down**2, down * right, right**2]
    shapes = np.column_stack([*dome, np.exp(-32 * depth), np.exp(-11 * depth)])  # the last two are the rim
    unexplained = level - shapes @ np.linalg.lstsq(shapes, level)[0]
    return np.clip(unexplained / (np.abs(level).mean() + _TINY), -_MOST_BLEMISH, _MOST_BLEMISH)
