"""How a dataset's scans are read, calibrated and cut into fruit."""

import re
from itertools import pairwise
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from datasets.limits import MAX_BANDS, MAX_FRUIT, MAX_SIDE
from datasets.name_pattern import pattern_fields

WavelengthUnit = Literal["nm", "um", "cm-1"]
SegmentationMethod = Literal["auto", "adaptive_red", "otsu", "iterative", "region_growing", "whole_frame"]
Nanometres = Annotated[float, Field(ge=100, le=1_000_000)]
Reflectance = Annotated[float, Field(gt=0, le=1.1)]

_METHOD_SPELLINGS = {
    "watershed": "auto",
    "adaptive": "adaptive_red",
    "adaptive_threshold": "adaptive_red",
    "iterative_threshold": "iterative",
}


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _one_of(read: ValidatorFunctionWrapHandler, value: Any, choices: str) -> Any:
    """pydantic would list how the value fails each member of a union, under the members' internal names."""
    try:
        return read(value)
    except ValidationError:
        raise ValueError(f"give {choices}") from None


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class PanelBox(_Strict):
    top: int = Field(ge=0, le=MAX_SIDE)
    left: int = Field(ge=0, le=MAX_SIDE)
    height: int = Field(ge=1, le=MAX_SIDE)
    width: int = Field(ge=1, le=MAX_SIDE)


class PanelCurve(_Strict):
    """The panel's certificate."""

    wavelengths_nm: list[Nanometres] = Field(min_length=2, max_length=MAX_BANDS)
    reflectance: list[Reflectance] = Field(min_length=2, max_length=MAX_BANDS)

    @model_validator(mode="after")
    def _one_value_for_each_wavelength(self) -> "PanelCurve":
        if len(self.wavelengths_nm) != len(self.reflectance):
            raise ValueError("give one reflectance for each wavelength")
        if any(low >= high for low, high in pairwise(self.wavelengths_nm)):
            raise ValueError("the wavelengths must rise")
        return self


class TrayGrid(_Strict):
    rows: int = Field(ge=1, le=MAX_FRUIT)
    columns: int = Field(ge=1, le=MAX_FRUIT)

    @model_validator(mode="before")
    @classmethod
    def _natural_spellings(cls, value: Any) -> Any:
        if isinstance(value, str):
            value = [part.strip() for part in re.split(r"[x×*,]|by", value.lower())]
        if isinstance(value, list | tuple):
            if len(value) != 2:
                raise ValueError('give rows and columns, such as "2x4"')
            return {"rows": value[0], "columns": value[1]}
        if isinstance(value, dict):
            return {"columns" if key == "cols" else key: number for key, number in value.items()}
        return value

    @model_validator(mode="after")
    def _within_the_limit(self) -> "TrayGrid":
        if self.cups > MAX_FRUIT:
            raise ValueError(f"a tray has at most {MAX_FRUIT} cups")
        return self

    @property
    def cups(self) -> int:
        return self.rows * self.columns


class Segmentation(_Strict):
    method: SegmentationMethod = Field("auto", description="How fruit is told from background.")
    split_touching: bool = Field(True, description="Cut touching fruit apart.")
    min_area: int | None = Field(
        None, ge=1, le=10**9, description="The fewest pixels in a fruit. By default, judged from the scan."
    )

    @model_validator(mode="before")
    @classmethod
    def _a_name_alone(cls, value: Any) -> Any:
        return {"method": value} if isinstance(value, str) else value

    @field_validator("method", mode="before")
    @classmethod
    def _other_spellings(cls, value: Any) -> Any:
        name = re.sub(r"[ -]", "_", str(value).strip().lower())
        return _METHOD_SPELLINGS.get(name, name)


class ScanSettings(_Strict):
    name_pattern: str | None = Field(
        None, description="Reads a capture's name, such as {condition}/{sample}_{timepoint}_{view}."
    )
    wavelengths_nm: list[Nanometres] | None = Field(
        None,
        min_length=1,
        max_length=MAX_BANDS,
        description="One wavelength for each stored band, for files that state none.",
    )
    wavelength_unit: WavelengthUnit | None = Field(
        None, description="The unit of the files' own wavelengths, where they state none or a wrong one."
    )
    band_axis: Literal["first", "middle", "last"] | None = Field(
        None, description="Which axis of a .mat or .npy array holds the bands. By default the last."
    )
    units: Literal["auto", "reflectance", "counts"] = Field(
        "auto", description="What the files hold. By default, judged from header and values."
    )
    reflectance_scale: float | None = Field(
        None, gt=0, le=1e9, description="The stored value that means reflectance 1, such as 100 or 10000."
    )
    saturation_level: float | None = Field(
        None, gt=0, le=1e12, description="The count at which the sensor is full. By default, inferred."
    )
    reference_mode: Literal["line", "frame"] = Field(
        "line",
        description="line: references are averaged over their lines. frame: they apply for each pixel.",
    )
    white_panel: Literal["auto"] | PanelBox | None = Field(
        None, description="A white panel lies in the scene: auto finds it in each scan, and a box fixes it."
    )
    panel_reflectance: Reflectance | PanelCurve = Field(
        1.0, description="The white's own reflectance: a number up to 1, or a curve."
    )
    segmentation: Segmentation = Field(
        Segmentation(), description="How fruit are found: a method's name, or that with options."
    )
    tray_grid: TrayGrid | None = Field(
        None, description="Rows and columns of cups, such as 2x4. An empty cup then keeps its number."
    )
    photos_show: Literal["one_fruit", "trays"] | None = Field(
        None,
        description="What a photo or X-ray shows. By default one fruit, or trays if there is a tray grid.",
    )

    @property
    def photos_show_trays(self) -> bool:
        return self.photos_show == "trays" if self.photos_show else self.tray_grid is not None

    @model_validator(mode="before")
    @classmethod
    def _blank_means_default(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {
            key: item for key, item in value.items() if key not in cls.model_fields or not _is_blank(item)
        }

    @field_validator("name_pattern")
    @classmethod
    def _readable_pattern(cls, pattern: str | None) -> str | None:
        if pattern is not None:
            pattern_fields(pattern)
        return pattern

    @field_validator("wavelengths_nm")
    @classmethod
    def _distinct(cls, wavelengths: list[float] | None) -> list[float] | None:
        if wavelengths and len(set(wavelengths)) < len(wavelengths):
            raise ValueError("a wavelength is listed twice")
        return wavelengths

    @field_validator("white_panel", mode="wrap")
    @classmethod
    def _panel_spellings(cls, value: Any, read: ValidatorFunctionWrapHandler) -> Any:
        if isinstance(value, bool):
            value = "auto" if value else None
        if isinstance(value, list | tuple) and len(value) == 4:
            value = dict(zip(PanelBox.model_fields, value, strict=True))
        return _one_of(
            read, value, '"auto", or a box such as {"top": 0, "left": 0, "height": 40, "width": 60}'
        )

    @field_validator("panel_reflectance", mode="wrap")
    @classmethod
    def _a_number_or_a_curve(cls, value: Any, read: ValidatorFunctionWrapHandler) -> Any:
        if isinstance(value, list) and all(
            isinstance(pair, list | tuple) and len(pair) == 2 for pair in value
        ):
            value = {
                "wavelengths_nm": [pair[0] for pair in value],
                "reflectance": [pair[1] for pair in value],
            }
        return _one_of(
            read,
            value,
            'a share up to 1.1, such as 0.99, or {"wavelengths_nm": [...], "reflectance": [...]} with rising '
            "wavelengths and one such share for each",
        )
