"""From each pixel's spectrum to the channels that a network sees."""

from collections.abc import Iterable, Iterator

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import ndimage
from torch import Tensor, nn

from mlmodels.chemometrics.mnf import mnf
from mlmodels.chemometrics.operators import savitzky_golay_matrix
from mlmodels.device import device_of
from mlmodels.framing import Floats, Square, Squares

_TINY = 1e-12
_DERIVATIVE_WINDOW = 11
_BANDS_AT_ONCE = 16
_CACHED_VALUES = 2**18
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
        return self.lay_out(self.standardised(square), square.inside)

    def standardised(self, square: Square) -> Iterator[Tensor]:
        return (self.standardise(*block) for block in self.in_blocks(square))

    def correct(self, square: Square) -> tuple[Tensor, Tensor]:
        """Each pixel's corrected spectrum, and the channels that are kept aside."""
        spectra, aside = map(torch.cat, zip(*self.in_blocks(square), strict=True))
        return spectra, aside

    def in_blocks(self, square: Square) -> Iterator[tuple[Tensor, Tensor]]:
        """The same in blocks of pixels, which stay in the processor's cache from one step to the next."""
        pixels, device = square.pixels, device_of(self)
        if self.snv:
            yield self._snv(torch.from_numpy(pixels).to(device), square.inside)
            return
        for slopes in self._slopes(pixels):
            lengths = torch.linalg.vector_norm(slopes, dim=1, keepdim=True).clamp_(min=_TINY)
            yield slopes.div_(lengths), slopes[:, :0]

    def _slopes(self, pixels: Floats) -> Iterable[Tensor]:
        if not self.derivative.is_cpu:
            return [torch.from_numpy(pixels).to(self.derivative) @ self.derivative]
        blocks = np.array_split(pixels, pixels.size // _CACHED_VALUES + 1)
        return (torch.from_numpy(_differentiated(block, self.derivative.numpy())) for block in blocks)

    def _snv(self, pixels: Tensor, inside: NDArray[np.bool_]) -> tuple[Tensor, Tensor]:
        level = pixels.mean(1, keepdim=True)
        centred = pixels - level
        contrast = torch.linalg.vector_norm(centred, dim=1, keepdim=True) / pixels.shape[1] ** 0.5
        blemish = torch.from_numpy(_blemish(level.cpu().numpy(), inside)).to(level)
        aside = torch.cat([level, contrast, blemish, torch.ones_like(level)], 1)
        return centred / contrast.clamp(min=_TINY), aside

    def standardise(self, corrected: Tensor, aside: Tensor) -> Tensor:
        standard = torch.addcmul(-self.mean * self.factor, self._channels(corrected, aside), self.factor)
        return standard.clamp_(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)

    def lay_out(self, blocks: Iterable[Tensor], inside: NDArray[np.bool_]) -> Tensor:
        """`blocks` (pixel, channel) follow each other in reading order."""
        return self.scatter(blocks, np.flatnonzero(inside), inside.size).view(*inside.shape, -1)

    def scatter(self, blocks: Iterable[Tensor], places: NDArray[np.intp], count: int) -> Tensor:
        """`count` pixels, which are zero but at `places`."""
        rest = torch.from_numpy(places).to(device_of(self))
        # numpy asks for huge pages, so its zeros cost half as much to fill as torch's.
        pixels = torch.from_numpy(np.zeros((count, self.channels), np.float32)).to(self.mean)
        for block in blocks:
            pixels.index_add_(0, rest[: len(block)], block)  # quicker than index_copy_
            rest = rest[len(block) :]
        return pixels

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


def _differentiated(pixels: Floats, derivative: Floats) -> Floats:
    """`pixels @ derivative`, without the zeros outside the filter's window. numpy's thin products are a
    third quicker than torch's, and one call takes all but those at the two ends."""
    bands, reach, width = pixels.shape[1], _DERIVATIVE_WINDOW // 2, _BANDS_AT_ONCE
    if (count := (bands - 2 * reach) // width) < 1:
        return pixels @ derivative
    slopes, end = np.empty_like(pixels, order="C"), reach + count * width
    near = sliding_window_view(pixels, width + 2 * reach, axis=1)[:, ::width]
    steps = np.arange(count) * width
    weights = sliding_window_view(derivative, (width + 2 * reach, width))[steps, steps + reach]
    middle = slopes[:, reach:end].reshape(len(pixels), count, width, copy=False)
    np.matmul(near.swapaxes(0, 1), weights, out=middle.swapaxes(0, 1))
    head, tail = slice(_DERIVATIVE_WINDOW), slice(end - reach - 1, None)
    np.matmul(pixels[:, head], derivative[head, :reach], out=slopes[:, :reach])
    np.matmul(pixels[:, tail], derivative[tail, end:], out=slopes[:, end:])
    return slopes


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
