"""Draws heat maps over fruit. All of a model's pictures share one colour scale."""

import math
from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from functools import cache, lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from datasets.fonts import font_for, shortened
from datasets.fruit import Box, Crop, Fruit
from datasets.pictures import OUTLINE, Canvas
from datasets.scans import Scan
from mlmodels.manifest import Manifest
from mlmodels.pixelwise.pictures import class_colours

_PAPER, _TEXT = (16, 20, 24), (226, 232, 238)
_CLOSE_UP, _MARGIN, _TITLE, _BAR = 288, 14, 34, 54
_TILES_A_ROW = 6
_PLAIN_PIXELS = (80_000, 2_000_000)
_NOTHING_BELOW = 0.2  # of the scale, where colour begins to show
_CALM_GREY, _DIMMED = (120, 120, 120), [round(0.68 * shade) for shade in range(256)]


@dataclass(frozen=True)
class Legend:
    title: str
    scale: tuple[float, float]
    ends: tuple[str, str]
    measures: bool = False  # a quantity is coloured everywhere, but evidence only where there is some
    key: tuple[tuple[str, tuple[int, ...]], ...] = ()  # for a class map: each class and its RGBA
    when_calm: str = "Nothing found"

    @classmethod
    def of(cls, manifest: Manifest, kind: str) -> "Legend":
        scale = manifest.scale_of(kind)
        if kind == "pixel_map" and not manifest.classes:
            low, high = map(manifest.rounded, scale)
            unit = f" ({manifest.target.unit})" if manifest.target.unit else ""
            return cls(manifest.target.name + unit, scale, (low, high), measures=True)
        subject = (
            "a defect" if manifest.sound_class else "the answer" if manifest.classes else "a higher value"
        )
        return cls(f"Evidence of {subject}", scale, ("none", "strong"))

    @classmethod
    def of_classes(cls, manifest: Manifest) -> "Legend":
        """For a map of places among the classes. Sound skin stays clear."""
        colours = class_colours(manifest.classes, manifest.sound_class).tolist()
        key = [
            (name, (*rgb, 0 if name == manifest.sound_class else 200))
            for name, rgb in zip(manifest.classes, colours, strict=True)
        ]
        return cls("", (0, 255), ("", ""), key=tuple(key))

    def finds_nothing(self, heat: NDArray[np.float32]) -> bool:
        if self.key:
            return not any(rgba[3] and (heat == place).any() for place, (_, rgba) in enumerate(self.key))
        low, high = self.scale
        return not self.measures and bool(np.nanmax(heat) < low + _NOTHING_BELOW * (high - low))


class HeatPictures:
    def __init__(self, scan: Scan, legend: Legend | None) -> None:
        # With no heat to show, a larger picture would only make the answer wait.
        plain_pixels = int(np.clip(scan.height * scan.width, *_PLAIN_PIXELS))
        self.canvas, self.legend = Canvas(scan) if legend else Canvas(scan, plain_pixels), legend
        self.tags: list[tuple[Fruit, str]] = []
        self.found_something = False
        # Under heat the scan is a dim grey, so that all colour and brightness mean something.
        self.grey = self.canvas.image.convert("L").point(_DIMMED) if legend else None
        if self.grey:
            self.canvas.image = self.grey.convert("RGB")

    def add(self, fruit: Fruit, caption: str, heat: NDArray[np.float32] | None) -> None:
        self.tags.append((fruit, caption))
        left, top, right, bottom = self.canvas.place(fruit.box)
        corner, size = (left, top), (right - left, bottom - top)
        if heat is None or self.legend is None:
            _outline(self.canvas.image, corner, size, fruit.mask)
        else:
            _paint(self.canvas.image, corner, size, heat, self.legend)
            self.found_something |= not self.legend.finds_nothing(heat)

    def overlay(self) -> bytes:
        boxes = _tag_boxes([fruit.box for fruit, _ in self.tags], self.canvas.scale)
        for (fruit, caption), box in zip(self.tags, boxes, strict=True):
            self.canvas.label(replace(fruit, box=box), caption)
        image = self.canvas.image
        if self.legend is None:
            return _png(image)
        legend = self.legend if self.found_something else replace(self.legend, title="Nothing found")
        page = _page(legend, max(image.width, _CLOSE_UP), image.height)
        page.paste(image, ((page.width - image.width) // 2, 0))
        return _png(page)

    def close_up(self, fruit: Fruit, caption: str, heat: NDArray[np.float32]) -> bytes:
        assert self.legend
        return _above_its_bar(self.tile(fruit, caption, heat), self.legend)

    def tile(self, fruit: Fruit, caption: str, heat: NDArray[np.float32] | None) -> Image.Image:
        ground = np.asarray((self.grey or self.canvas.image).crop(self.canvas.place(fruit.box)))
        return _tile(ground, fruit.mask, caption, heat, self.legend)


def portrait(
    crop: Crop, caption: str, heat: NDArray[np.float32], legend: Legend, region: NDArray[np.bool_] | None
) -> bytes:
    """A close-up from a fruit's own pixels, with a marked region outlined."""
    level = crop.values.mean(axis=2)
    shades = np.clip(level * 255 / (np.quantile(level[crop.mask], 0.99) or 1), 0, 255).astype(np.uint8)
    ground = np.take(np.array(_DIMMED, np.uint8), shades)
    return _above_its_bar(_tile(ground, crop.mask, caption, heat, legend, region), legend)


def _tile(
    ground: NDArray[np.uint8],
    mask: NDArray[np.bool_],
    caption: str,
    heat: NDArray[np.float32] | None,
    legend: Legend | None,
    region: NDArray[np.bool_] | None = None,
) -> Image.Image:
    """One fruit, large, under its caption."""
    room = _CLOSE_UP - 2 * _MARGIN
    height, width = (max(1, round(side * room / max(mask.shape))) for side in mask.shape)
    tile, size = Image.new("RGB", (_CLOSE_UP, _TITLE + room), _PAPER), (width, height)
    corner = ((_CLOSE_UP - width) // 2, _TITLE + (room - height) // 2)
    tile.paste(Image.fromarray(cv2.resize(ground, size)), corner, Image.fromarray(_stencil(mask, size)))
    if heat is not None and legend:
        _paint(tile, corner, size, heat, legend)
        if legend.finds_nothing(heat):
            middle = _TITLE + room - 12
            ImageDraw.Draw(tile).rounded_rectangle((84, middle - 12, _CLOSE_UP - 84, middle + 12), 6, _PAPER)
            _write(tile, (_CLOSE_UP / 2, middle), legend.when_calm, 14, "mm", room)
    if region is not None:
        _outline(tile, corner, size, region)
    _write(tile, (_CLOSE_UP / 2, _TITLE / 2), caption, 16, "mm", room)
    return tile


def _paint(
    image: Image.Image,
    corner: tuple[int, int],
    size: tuple[int, int],
    heat: NDArray[np.float32],
    legend: Legend,
) -> None:
    (low, high), mask = legend.scale, np.isfinite(heat)
    levels = np.clip(np.nan_to_num((heat - low) * (255 / (high - low))), 0, 255).astype(np.uint8)
    # Carried a little past the edge, so that enlarging draws no cold rim.
    levels = np.where(mask, levels, cv2.dilate(levels, np.ones((3, 3), np.uint8)))
    if legend.key:
        layer = cv2.resize(np.array([rgba for _, rgba in legend.key], np.uint8)[levels], size)
    else:
        packed = np.take(heat_colours(legend.measures), np.asarray(cv2.resize(levels, size), np.uint8))
        layer = packed[..., None].view(np.uint8)
    alpha = cv2.multiply(layer[..., 3], _stencil(mask, size), scale=1 / 255)
    image.paste(Image.fromarray(layer), corner, Image.fromarray(alpha))


def _outline(
    image: Image.Image, corner: tuple[int, int], size: tuple[int, int], mask: NDArray[np.bool_]
) -> None:
    stencil = _stencil(mask, size)
    edge = stencil - cv2.erode(stencil, np.ones((5, 5), np.uint8), borderValue=(0,))
    image.paste(OUTLINE, corner, Image.fromarray(edge))


def _above_its_bar(tile: Image.Image, legend: Legend) -> bytes:
    page = _page(legend, *tile.size)
    page.paste(tile)
    return _png(page)


def contact_sheet(tiles: list[tuple[str, Image.Image]], title: str, legend: Legend | None) -> bytes:
    """One fruit's views, each given with its modality, which starts a row of its own."""
    rows: list[list[Image.Image]] = []
    for modality in dict.fromkeys(name for name, _ in tiles):
        own = [tile for name, tile in tiles if name == modality]
        rows += [own[start : start + _TILES_A_ROW] for start in range(0, len(own), _TILES_A_ROW)]
    across, down = tiles[0][1].size
    size = across * max(map(len, rows)), _TITLE + _MARGIN + down * len(rows)
    sheet = _page(legend, *size) if legend else Image.new("RGB", (size[0], size[1] + _MARGIN), _PAPER)
    _write(sheet, (size[0] / 2, (_TITLE + _MARGIN) / 2), title, 22, "mm", size[0] - 2 * _MARGIN)
    for row, own in enumerate(rows):
        for column, tile in enumerate(own):
            sheet.paste(tile, (column * across, _TITLE + _MARGIN + row * down))
    return _png(sheet)


def _tag_boxes(boxes: list[Box], scale: float) -> Iterator[Box]:
    """Tags share one size that fits between neighbours, and rise clear of the heat where there is room."""
    if not boxes:
        return
    tops, lefts, heights, widths = np.array([astuple(box) for box in boxes]).T
    centres = np.column_stack([tops + heights / 2, lefts + widths / 2])
    others = (np.delete(centres, at, axis=0) - centre for at, centre in enumerate(centres))
    spacing = [np.hypot(*offsets.T).min(initial=np.inf) for offsets in others]
    side = round(min(np.median(np.maximum(heights, widths)), 0.83 * np.median(spacing)))
    lift = math.ceil(np.clip(side * scale / 10 + 5, 11, 16) / scale)  # half a tag, which grows with its fruit
    for box in boxes:
        above = (centres[:, 0] < box.top) & (lefts < box.columns.stop) & (lefts + widths > box.left)
        crowded = (above & (tops + heights > box.top - 2 * lift)).any()
        yield Box(box.top - (0 if crowded else lift), box.left + (box.width - side) // 2, side, side)


def _stencil(mask: NDArray[np.bool_], size: tuple[int, int]) -> NDArray[np.uint8]:
    """The mask at another size, with its steps smoothed away."""
    blurred = cv2.GaussianBlur(mask.astype(np.uint8) * 255, (5, 5), 0.9, borderType=cv2.BORDER_CONSTANT)
    soft = cv2.resize(blurred, size, interpolation=cv2.INTER_CUBIC)
    steepness = 1.5 * max(1.0, size[0] / mask.shape[1])
    return np.asarray(cv2.addWeighted(soft, steepness, soft, 0, 127.5 * (1 - steepness)), np.uint8)


@cache
def heat_colours(measures: bool) -> NDArray[np.uint32]:
    """RGBA for each of 256 levels, packed so that one look-up gives all four."""
    share = np.linspace(0, 1, 256)
    if measures:
        shades, alpha, name = share, np.full(256, 0.92), cv2.COLORMAP_VIRIDIS
    else:
        shades, alpha, name = 0.25 + 0.7 * share, np.clip(2.4 * share - 0.3, 0, 0.9), cv2.COLORMAP_INFERNO
    colours = cv2.applyColorMap((255 * shades).astype(np.uint8), name).reshape(256, 3)[:, ::-1]
    return np.column_stack([colours, 255 * alpha]).astype(np.uint8, order="C").view(np.uint32)[:, 0]


def _page(legend: Legend, width: int, height: int) -> Image.Image:
    """An empty picture with the colour bar below it."""
    page = Image.new("RGB", (width, height + _BAR), _PAPER)
    bar = _colour_bar(legend, min(width, 2 * _CLOSE_UP))
    page.paste(bar, ((width - bar.width) // 2, height))
    return page


@lru_cache(maxsize=16)
def _colour_bar(legend: Legend, width: int) -> Image.Image:
    image, length = Image.new("RGB", (width, _BAR), _PAPER), width - 2 * _MARGIN
    for place, (name, rgba) in enumerate(legend.key):
        step = length / len(legend.key)
        left = _MARGIN + place * step
        image.paste(rgba[:3], (round(left), 12, round(left + 0.95 * step), 24))
        _write(image, (left + 0.475 * step, 38), name, 13, "mm", step)
    if legend.key:
        return image
    ramp = Image.fromarray(heat_colours(legend.measures).view(np.uint8).reshape(1, 256, 4)).resize(
        (length, 12)
    )
    image.paste(_CALM_GREY, (_MARGIN, 12, _MARGIN + length, 24))
    image.paste(ramp, (_MARGIN, 12), ramp)
    _write(image, (_MARGIN, 38), legend.ends[0], 13, "lm", length / 5)
    _write(image, (width - _MARGIN, 38), legend.ends[1], 13, "rm", length / 5)
    _write(image, (width / 2, 38), legend.title, 13, "mm", 0.6 * length)
    return image


def _write(
    image: Image.Image, at: tuple[float, float], text: str, size: int, anchor: str, room: float
) -> None:
    font, text = font_for(text, size), " ".join(text.split())[:80]
    text = shortened(text, font, room)
    ImageDraw.Draw(image).text(at, text, fill=_TEXT, font=font, anchor=anchor)


def _png(image: Image.Image) -> bytes:
    # OpenCV's default settings encode several times faster than Pillow's fastest.
    return cv2.imencode(".png", cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR))[1].tobytes()
