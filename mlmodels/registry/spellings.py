"""Reads options as chemometricians and other libraries spell them. Light."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

_NAMES = {
    "n_components": "components",
    "pca_components": "projection_components",
    "n_bands": "max_bands",
    "n_estimators": "trees",
    "window_length": "window",
    "polyorder": "polynomial_order",
    "standardize": "standardise",
    "optimizer": "optimiser",
}
_RANGES = ("band_range", "band_range_nm", "wavelength_range", "range_nm")
_VALUES = {
    **dict.fromkeys(("cars_spa", "spa_cars"), "union"),
    **dict.fromkeys(("savitzky_golay", "savgol", "sg", "smoothing"), "smooth"),
    **dict.fromkeys(("vector_normalisation", "vector_normalization", "vector_norm"), "vector"),
    "derivative": "first_derivative",
}
_STEPS: dict[str, tuple[str, object]] = {
    **{step: ("scatter", step) for step in ("snv", "msc", "vector")},
    **{step: ("filter", step) for step in ("smooth", "first_derivative", "second_derivative")},
    "absorbance": ("absorbance", True),
    "pca": ("projection", "pca"),
}


def plain(text: str) -> str:
    """`Kennard-Stone` is `kennard_stone`."""
    return re.sub(r"[\s+_-]+", "_", text.strip().casefold())


def choices_of(field: FieldInfo) -> tuple[Any, ...]:
    return get_args(field.annotation) if get_origin(field.annotation) is Literal else ()


def respelled(given: Mapping[str, object], fields: Mapping[str, FieldInfo]) -> dict[str, object]:
    """What is not understood passes through for the schema to refuse. A contradiction is a ValueError."""
    options: dict[str, object] = {}
    for name, value in given.items():
        for option, meant in _meanings(plain(name), value, fields):
            if options.setdefault(option, meant) != meant:
                raise ValueError(f"{option} cannot be both {options[option]} and {meant}")
    if "scatter" in fields and "preprocessing" in map(plain, given):  # a list of steps is the whole recipe
        return {"scatter": "none", "filter": "none"} | options
    return options


def _meanings(name: str, value: Any, fields: Mapping[str, FieldInfo]) -> Iterator[tuple[str, object]]:
    if name not in fields and _NAMES.get(name) in fields:
        name = _NAMES[name]
    if field := fields.get(name):
        if choices := choices_of(field):
            word = "none" if value is None else _word(value, choices)
            value = word if word in choices else value
        yield name, None if value == "auto" and field.default is None and name != "sound_class" else value
    elif name in _RANGES and isinstance(value, list | tuple) and len(value) == 2:
        yield from zip(("low_nm", "high_nm"), value, strict=True)
    elif name == "preprocessing":
        yield from _steps(value if isinstance(value, list) else [value])
    elif _word(name) in _STEPS and value is True:
        yield _STEPS[_word(name)]
    else:
        yield name, value


def _steps(given: list[object]) -> Iterator[tuple[str, object]]:
    words = [word for word in map(_word, given) if word != "none"]
    if unknown := [word for word in words if word not in _STEPS]:
        raise ValueError(f"preprocessing lists steps from {', '.join(_STEPS)}, not {unknown[0][:60]}")
    if {"first_derivative", "second_derivative"} & set(words):  # a Savitzky-Golay derivative also smooths
        words = [word for word in words if word != "smooth"]
    steps = [_STEPS[word] for word in words]
    yield from steps
    if [name for name, _ in steps if name in ("scatter", "filter")] == ["filter", "scatter"]:
        yield "scatter_first", False


def _word(value: object, choices: tuple[Any, ...] = ()) -> str:
    word = plain("+".join(map(str, value)) if isinstance(value, list) else str(value))
    return word if word in choices else _VALUES.get(word, word)
