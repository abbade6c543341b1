"""Pictures of a scan and its fruit. `Canvas` holds the pieces that other overlays are built from."""

import io
import math
from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageChops, ImageDraw

from datasets.fonts import font_for, shortened
from datasets.fruit import Box, Fruit

if TYPE_CHECKING:
    from datasets.scans import Scan

Colour = tuple[int, int, int]
OUTLINE: Colour = (64, 240, 200)
_INK: Colour = (16, 20, 24)
_SMALLEST_SIDE, _LONGEST_SIDE = 720, 12_000
_MOST_PIXELS = 2_000_000  # bounding the area keeps the fruit of a long belt large enough to see
_MOST_PHOTO_PIXELS = 480_000


class Canvas:
    """A scan's preview at a size that is pleasant to look at. Methods take the scan's own coordinates."""

    def __init__(self, scan: "Scan", most_pixels: int = _MOST_PIXELS) -> None:
        longest = max(scan.height, scan.width)
        by_area = math.sqrt(most_pixels / (scan.height * scan.width))
        self.scale = min(math.ceil(_SMALLEST_SIDE / longest), by_area, _LONGEST_SIDE / longest)
        size = (max(1, round(scan.width * self.scale)), max(1, round(scan.height * self.scale)))
        self.image = Image.fromarray(scan.preview(max(size))).resize(size, Image.Resampling.BICUBIC)

    def place(self, box: Box) -> tuple[int, int, int, int]:
        """Left, top, right and bottom on the picture."""
        left, top = round(box.left * self.scale), round(box.top * self.scale)
        right, bottom = round(box.columns.stop * self.scale), round(box.rows.stop * self.scale)
        return left, top, max(right, left + 1), max(bottom, top + 1)

    def stencil(self, fruit: Fruit) -> Image.Image:
        """The fruit's mask at the picture's scale, with a smooth edge."""
        left, top, right, bottom = self.place(fruit.box)
        mask = _mask_image(fruit).resize((right - left, bottom - top), Image.Resampling.BICUBIC)
        return mask.point(lambda shade: min(255, max(0, round(128 + (shade - 128) * max(1, self.scale)))))

    def outline(self, fruit: Fruit, colour: Colour = OUTLINE) -> None:
        stencil = self.stencil(fruit)
        inner = np.pad(np.asarray(stencil), 2)
        for _ in range(2):  # the least of each 5 × 5, many times quicker than by Pillow's MinFilter
            inner = reduce(np.minimum, (inner[step : len(inner) - 4 + step] for step in range(5))).T
        self.image.paste(colour, self.place(fruit.box), ImageChops.subtract(stencil, Image.fromarray(inner)))

    def label(self, fruit: Fruit, text: str) -> None:
        """A dark tag over the top of the fruit, shrunk and then shortened to stay clear of its neighbours."""
        left, top, right, bottom = self.place(fruit.box)
        room = min(max(1.15 * (right - left), 44), self.image.width) - 10
        size = int(np.clip(min(right - left, bottom - top) / 5, 12, 22))
        text = " ".join(text.split())[:80]
        while (font := font_for(text, size)).getlength(text) > room and size > 12:
            size -= 1
        text = shortened(text, font, room)
        width, height = font.getlength(text) + 10, size + 8
        x = max(0.0, min((left + right - width) / 2, self.image.width - width))
        middle = fruit.mask[:, fruit.mask.shape[1] // 2]  # a slanted fruit lies well below its box's top
        y = max(0.0, top + (bottom - top) * int(middle.argmax()) / len(middle) - height / 2)
        draw = ImageDraw.Draw(self.image, "RGBA")
        draw.rounded_rectangle((x, y, x + width, y + height), radius=5, fill=(*_INK, 215))
        draw.text((x + width / 2, y + height / 2), text, fill="white", font=font, anchor="mm")


def numbered_overlay(scan: "Scan", fruit: Sequence[Fruit]) -> Image.Image:
    """Each fruit outlined and numbered. A photo's one fruit needs no number, and no enlarging to fit one."""
    if scan.is_one_fruit:
        canvas = Canvas(scan, min(scan.height * scan.width, _MOST_PHOTO_PIXELS))
        for one in fruit:
            if not one.mask.all():
                canvas.outline(one)
        return canvas.image
    canvas = Canvas(scan)
    for one in fruit:
        canvas.outline(one)
    for one in fruit:
        canvas.label(one, str(one.position))
    return canvas.image


def mask_png(fruit: Fruit) -> bytes:
    """The size of the box, white on the fruit."""
    buffer = io.BytesIO()
    _mask_image(fruit).save(buffer, "PNG")
    return buffer.getvalue()


def _mask_image(fruit: Fruit) -> Image.Image:
    return Image.fromarray(fruit.mask.astype(np.uint8) * 255)
