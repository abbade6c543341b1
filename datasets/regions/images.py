"""Masks saved as pictures: grey, palette or colour, clean or smeared by JPEG or a soft brush."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps

from datasets.files import NamedFile
from datasets.problems import InputError
from datasets.readers.stored import decoding
from datasets.regions.colours import Colour, distance
from datasets.regions.mask import MAX_MARKS, Mark, Mask, mask_of_values, require_size, strips

FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP", "PPM")
NEAR = 48  # colours this close are one colour to a smeared mask
_CLEAR = 1 << 24  # the code of a transparent pixel, beyond every colour's
_MOST_STRAYS = 8  # colours that fill no 2 × 2 block; with more, the edges were blended
_MOST_SMEARED_COLOURS = 16
_FLAT = 12  # between neighbours inside a patch of one colour, JPEG noise included


def read_image(file: NamedFile, height: int, width: int, expected: Sequence[Colour]) -> Mask:
    """`expected` colours are looked for even where a smeared mask has only thin strokes of them."""
    kind = "a mask image, .mat, .npy, ENVI region export, or ENVI classification sent with its .hdr"
    with decoding(file.name, kind), Image.open(file.path, formats=FORMATS) as image:
        # Either way round will do for now, since only decoding settles how every format is turned.
        require_size(
            file.name, image.size if image.size == (height, width) else image.size[::-1], height, width
        )
        is_lossy = image.format in ("JPEG", "MPO")
        ImageOps.exif_transpose(image, in_place=True)
        require_size(file.name, image.size[::-1], height, width)
        if image.mode.startswith(("I", "F")):
            return mask_of_values(file.name, np.asarray(image))
        return picture_mask(file.name, image, expected, is_lossy=is_lossy)


def picture_mask(
    name: str, image: Image.Image, expected: Sequence[Colour], *, is_lossy: bool = False
) -> Mask:
    picture = _Codes(image)
    codes = None if is_lossy else picture.clean_codes()
    if codes is None:
        return _smeared(name, picture, expected)
    if image.mode == "P":
        mask = mask_of_values(name, np.asarray(image))
        for at, mark in enumerate(mask.marks):
            row, column = divmod(int((mask.index == at).argmax()), image.width)
            mask.marks[at] = replace(_mark(int(picture.of(slice(row, row + 1))[0, column])), value=mark.value)
        return mask
    index = np.empty(picture.shape, np.uint8)
    for rows in strips(picture.shape):
        index[rows] = np.searchsorted(codes, picture.of(rows))
    return Mask(name, index, [_mark(code) for code in codes])


class _Codes:
    """A picture's pixels as one number each, a strip at a time."""

    def __init__(self, image: Image.Image) -> None:
        self.image, self.shape = image, (image.height, image.width)
        # A layer may be painted half transparent throughout.
        self.clear_below = max(1, np.max(image.getchannel("A").getextrema()) // 2) if "A" in image.mode else 1

    def rgba(self, rows: slice) -> NDArray[np.uint8]:
        return np.asarray(self.image.crop((0, rows.start, self.shape[1], rows.stop)).convert("RGBA"))

    def of(self, rows: slice) -> NDArray[np.uint32]:
        pixels = self.rgba(rows)
        return np.where(pixels[..., 3] < self.clear_below, _CLEAR, pixels.view("<u4")[..., 0] & 0xFFFFFF)

    def clean_codes(self) -> list[int] | None:
        """In order, or None if the picture has the many stray shades of blended edges."""
        found: set[int] = set()
        solid: set[int] = set()
        for rows in strips(self.shape):
            codes = self.of(rows)
            found.update(np.unique(codes).tolist())
            if len(found) > MAX_MARKS:
                return None
            corner = codes[1:, 1:]
            is_block = (corner == codes[:-1, 1:]) & (corner == codes[1:, :-1]) & (corner == codes[:-1, :-1])
            solid.update(np.unique(corner[is_block]).tolist())
        are_class_numbers = all(max(_colour(code)) < 64 for code in found)
        return sorted(found) if are_class_numbers or len(found - solid) <= _MOST_STRAYS else None


def _colour(code: int) -> Colour:
    return code & 255, code >> 8 & 255, code >> 16 & 255


def _mark(code: int) -> Mark:
    if code == _CLEAR:
        return Mark(name="transparent", is_blank=True)
    colour = _colour(code)
    return Mark(colour[0] if len(set(colour)) == 1 else None, colour)


def _smeared(name: str, picture: _Codes, expected: Sequence[Colour]) -> Mask:
    """Each pixel goes to the nearest of the colours that fill flat patches."""
    colours = _flat_colours(picture)
    flat = len(colours)
    colours += [one for one in expected if all(distance(one, other) > NEAR for other in colours)]
    if not 0 < len(colours) <= _MOST_SMEARED_COLOURS:
        raise _no_mask(name)
    index, gaps = _nearest(picture, colours)
    absent = [at for at in range(flat, len(colours)) if not (gaps[index == at] <= NEAR).any()]
    if absent:
        colours = [colour for at, colour in enumerate(colours) if at not in absent]
        index, gaps = _nearest(picture, colours or [(0, 0, 0)])
    if not colours or np.count_nonzero(gaps > _FLAT) > gaps.size / 3:
        raise _no_mask(name)
    if len(colours) > 2:
        _remove_halos(index)
    marks = [_mark(int.from_bytes(bytes(colour), "little")) for colour in colours]
    return Mask(name, index, [*marks, _mark(_CLEAR)], is_noisy=True)


def _remove_halos(index: NDArray[np.uint8]) -> None:
    """Where two colours meet, their blend may be nearest to a third. There, the commonest around wins."""
    for rows in strips(index.shape):
        part = index[max(0, rows.start - 2) : rows.stop + 2]
        near = np.pad(np.uint32(1) << part, 2)  # a bit for each colour
        for _ in "xy":
            near = np.bitwise_or.reduce([near[at:][: len(near) - 4] for at in range(5)]).T
        if (three_meet := np.bitwise_count(near) > 2).any():
            np.copyto(
                part, np.asarray(Image.fromarray(part).filter(ImageFilter.ModeFilter(5))), where=three_meet
            )


def _flat_colours(picture: _Codes) -> list[Colour]:
    counts: Counter[int] = Counter()
    for rows in strips(picture.shape):
        pixels = picture.rgba(rows)[..., :3].astype(np.int16)
        middle = pixels[2:-2, 2:-2]
        is_flat = np.ones(middle.shape[:2], bool)
        for down, across in ((0, 0), (0, 4), (4, 0), (4, 4), (0, 2), (2, 0), (4, 2), (2, 4)):
            neighbour = pixels[down:, across:][: len(middle), : middle.shape[1]]
            is_flat &= (np.abs(neighbour - middle) <= _FLAT).all(axis=2)
        codes, times = np.unique(picture.of(rows)[2:-2, 2:-2][is_flat], return_counts=True)
        commonest = times.argsort()[-1000:]
        counts.update(dict(zip(codes[commonest].tolist(), times[commonest].tolist(), strict=True)))
    colours: list[Colour] = []
    for code, _ in counts.most_common(5000):
        if code != _CLEAR and all(distance(_colour(code), other) > NEAR for other in colours):
            colours.append(_colour(code))
    return colours


def _nearest(picture: _Codes, colours: Sequence[Colour]) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Each pixel's nearest colour, with transparency after the last, and how far it is from that."""
    index, gaps = np.empty(picture.shape, np.uint8), np.empty(picture.shape, np.uint8)
    for rows in strips(picture.shape):
        codes, places = np.unique(picture.of(rows), return_inverse=True)
        found = np.stack([codes & 255, codes >> 8 & 255, codes >> 16 & 255], axis=1).astype(np.float32)
        table = np.array(colours, np.float32)
        nearest = ((table**2).sum(axis=1) - 2 * found @ table.T).argmin(axis=1)
        is_clear = codes == _CLEAR
        index[rows] = np.where(is_clear, len(colours), nearest)[places]
        gaps[rows] = np.where(is_clear, 0, np.abs(found - table[nearest]).max(axis=1))[places]
    return index, gaps


def _no_mask(name: str) -> InputError:
    return InputError(
        "not_a_mask",
        f"{name} has the many shades of a photo, not a few flat colours. Save the marks alone, as PNG, with "
        "one colour for each class.",
    )
