"""A prediction's stored heat maps as a viewer's tiles, in the colours and on the scale of its pictures."""

import zipfile
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets.fruit import Box
from datasets.viewing.tile import Tile, png_of
from mlmodels.heat_pictures import Legend, heat_colours
from mlmodels.manifest import Manifest

_STOPS = 12


def legend(manifest: Mapping[str, Any], kind: str) -> dict[str, object]:
    own = _legend_of(manifest, kind)
    if own.key:
        return {"key": [(name, f"#{bytes(rgba).hex()}") for name, rgba in own.key]}
    stops = _rgba(own)[np.linspace(0, 255, _STOPS).astype(int)]
    return {"title": own.title, "ends": own.ends, "colours": [f"#{stop.tobytes().hex()}" for stop in stops]}


def tile(
    manifest: Mapping[str, Any], kind: str, place: Tile, archive: Path, maps: Sequence[tuple[Box, str]]
) -> bytes:
    """`maps` are .npy entries of the archive: heat, or for `class_map` each pixel's class."""
    own, heat = _legend_of(manifest, kind), np.full(place.shape, np.nan, np.float32)
    for box, name in maps:
        if shown := place.over(box):
            heat[shown[0]] = np.fmax(heat[shown[0]], _values(archive, name)[shown[1]])
    if own.key:
        colours = np.array([*(rgba for _, rgba in own.key), (0, 0, 0, 0)], np.uint8)
        return png_of(colours[np.nan_to_num(heat, nan=-1).astype(np.intp)])
    low, high = own.scale
    picture = _rgba(own)[np.nan_to_num((heat - low) * (255 / (high - low))).clip(0, 255).astype(np.uint8)]
    picture[np.isnan(heat)] = 0
    return png_of(picture)


def _legend_of(manifest: Mapping[str, Any], kind: str) -> Legend:
    """The server's row holds a manifest without its architecture."""
    whole = Manifest.model_validate({**manifest, "architecture": {}})
    return Legend.of_classes(whole) if kind == "class_map" else Legend.of(whole, kind)


def _rgba(own: Legend) -> NDArray[np.uint8]:
    return heat_colours(own.measures).view(np.uint8).reshape(256, 4)


@lru_cache(2)  # a large fruit spans many tiles
def _values(archive: Path, name: str) -> NDArray[np.float32 | np.int8]:
    with zipfile.ZipFile(archive) as opened, opened.open(name) as entry:
        return np.lib.format.read_array(entry)
