"""What kind of camera made a scan, and the words that people use for it."""

import re
from typing import Literal, get_args

from datasets.name_pattern import read_name

Modality = Literal["cube", "rgb", "xray"]
MODALITIES: tuple[Modality, ...] = get_args(Modality)
MODALITY_NAMES: dict[str, str] = {"cube": "cube", "rgb": "photo", "xray": "X-ray"}

_SPELLINGS: dict[Modality, str] = {
    "cube": "cubes?|hsi?|msi|(?:hyper|multi)?spectral|高光谱",
    "rgb": "rgb|colou?r|col|photo(?:graph)?s?|vis(?:ible)?|camera|cam|optical|彩色|可见光|照片",
    "xray": "xrays?|xr|x|rx|dr|ct|radio(?:graph(?:s|y)?)?|r(?:ö|oe|o)ntgen|x光|x射线",
}
_PLAINLY_PHOTO = re.compile(r"(?<![a-z])(?:rgb|x[ _-]?rays?|radiographs?)(?![a-z])", re.I)


def modality_spelled(text: str) -> Modality | None:
    word = re.sub(r"[\s_.-]+|(?<=.)(?:images?|imgs?|图像)$", "", text.casefold())
    return next((one for one, spellings in _SPELLINGS.items() if re.fullmatch(spellings, word)), None)


def modality_in_name(pattern: str | None, name: str) -> Modality | None:
    """What the pattern's {modality} says, where it fits and is a known word."""
    return modality_spelled(((pattern and read_name(pattern, name)) or {}).get("modality", ""))


def names_a_photo(path: str) -> bool:
    """Whether a word in the path, whatever the pattern, says that this is no band of a cube."""
    return bool(_PLAINLY_PHOTO.search(path))
