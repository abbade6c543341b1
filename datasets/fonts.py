"""A font that can write a person's words. Pillow's own has little beyond ASCII."""

from contextlib import suppress
from functools import lru_cache

from PIL import ImageFont

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

# What Linux, Windows and macOS usually have. Pillow looks for each in the system's font folders.
_INSTALLED = (
    *("DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "wqy-microhei.ttc", "wqy-zenhei.ttc"),
    *("segoeui.ttf", "msyh.ttc", "malgun.ttf"),
    "Arial Unicode.ttf",
)


def font_for(text: str, size: int) -> Font:
    return _font_with(frozenset(letter for letter in text if not letter.isascii()), size)


def shortened(text: str, font: Font, room: float) -> str:
    while font.getlength(text) > room and len(text) > 6:
        text = text.removesuffix("...")[:-1] + "..."
    return text


@lru_cache(maxsize=256)
def _font_with(letters: frozenset[str], size: int) -> Font:
    for name in (None, *_INSTALLED):
        with suppress(OSError):  # not installed
            font = ImageFont.truetype(name, size) if name else ImageFont.load_default(size)
            missing = bytes(font.getmask("\uffff"))
            if all(bytes(font.getmask(letter)) != missing for letter in letters):
                return font
    return ImageFont.load_default(size)
