"""Colours as people spell and name them."""

import colorsys
import re

from PIL import ImageColor

Colour = tuple[int, int, int]

_HUES = (
    (15, "red"),
    (45, "orange"),
    (70, "yellow"),
    (165, "green"),
    (195, "cyan"),
    (260, "blue"),
    (290, "purple"),
    (340, "magenta"),
    (360, "red"),
)
_SYNONYMS = {"lime": "green", "gray": "grey", "aqua": "cyan", "fuchsia": "magenta", "violet": "purple"}
_TRIPLE = re.compile(
    r"(?:rgba?)?[(\[{]?\s*(\d{1,3})[\s,;]+(\d{1,3})[\s,;]+(\d{1,3})(?:[\s,;]+[\d.]+)?\s*[)\]}]?"
)
_HEX = re.compile(r"(?:#|0x)?([0-9a-f]{6})(?:ff)?|#([0-9a-f]{3})")


def spelled_colour(text: str) -> Colour | None:
    """`#00ff00`, `00FF00`, `#0f0`, `0,255,0`, `(0, 255, 0)`, `rgb(0 255 0)` or a CSS name."""
    text = text.strip().lower()
    if found := _TRIPLE.fullmatch(text):
        red, green, blue = map(int, found.groups())
    elif found := _HEX.fullmatch(text):
        red, green, blue = ImageColor.getrgb(f"#{found[1] or found[2]}")[:3]
    elif (word := re.sub(r"[\s_-]", "", text)) in ImageColor.colormap:
        red, green, blue = ImageColor.getrgb(word)[:3]
    else:
        return None
    return (red, green, blue) if max(red, green, blue) < 256 else None


def plain_name(text: str) -> str:
    return _SYNONYMS.get(word := text.strip().lower(), word)


def colour_name(colour: Colour) -> str:
    """What a person would call it: a paint program's green is not CSS's."""
    hue, saturation, brightness = colorsys.rgb_to_hsv(*(part / 255 for part in colour))
    if brightness < 0.15:
        return "black"
    if saturation < 0.2:
        return "white" if brightness > 0.88 else "grey"
    name = next(name for below, name in _HUES if hue * 360 <= below)
    return "purple" if name == "magenta" and brightness < 0.75 else name


def hex_of(colour: Colour) -> str:
    return "#" + bytes(colour).hex()


def distance(a: Colour, b: Colour) -> int:
    return max(abs(first - second) for first, second in zip(a, b, strict=True))
