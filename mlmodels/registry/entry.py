"""What a method declares about itself. Light."""

import importlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from datasets.modality import Modality
from datasets.problems import InputError
from mlmodels.cases import TargetKind
from mlmodels.registry.spellings import choices_of, respelled
from mlmodels.sound_class import sound_class

Takes = Literal["spectra", "crops", "pixels", "views"]  # each has its module in mlmodels.families
HeatmapKind = Literal["score_cam", "grad_cam", "evidence", "pixel_map", "class_map"]


class Options(BaseModel):
    """Field defaults are the `default` preset, and `PAPER` holds what the `paper` preset changes."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)
    PAPER: ClassVar[Mapping[str, object]] = {}
    ADVICE: ClassVar[str] = ""  # ends a refusal

    preset: Literal["default", "paper"] = Field(
        "default", description="Brixel's own settings or the study's. Any option that you set overrides it."
    )
    seed: int = Field(0, ge=0, lt=2**31, description="The same seed and data give the same model.")
    sound_class: str | None = Field(
        None,
        max_length=200,
        description="The class of undamaged fruit, whose heat maps stay calm. "
        "By default, a class with a name such as healthy or sound.",
    )
    views: Literal["auto", "together", "apart"] = Field(
        "auto",
        description="Whether a fruit's views at one timepoint get one answer together, or one each. "
        "By default they are together for photos, and where a defect may show on one side only.",
    )

    @model_validator(mode="before")
    @classmethod
    def _start_from_preset(cls, given: Any) -> Any:
        if isinstance(given, Mapping) and given.get("preset") == "paper":
            return {**cls.PAPER, **given}
        return given


class RangeOptions(Options):
    low_nm: float | None = Field(None, ge=0, le=1e6, description="Ignore bands below this wavelength.")
    high_nm: float | None = Field(None, ge=0, le=1e6, description="Ignore bands above this wavelength.")

    @model_validator(mode="after")
    def _range_rises(self) -> Self:
        if self.low_nm is not None and self.high_nm is not None and self.low_nm >= self.high_nm:
            raise ValueError("low_nm must be below high_nm")
        return self


@dataclass(frozen=True, kw_only=True)
class Method:
    name: str
    summary: str
    takes: Takes
    targets: tuple[TargetKind, ...]
    modalities: tuple[Modality, ...] = ("cube",)  # the preferred first; only a method on views mixes them
    heatmaps: tuple[HeatmapKind, ...] = ("pixel_map",)  # the first is the default
    needs_sound_class: bool = False
    options: type[Options]
    implementation: str  # the module with `fit` and `build`

    def parse_options(self, given: Mapping[str, object]) -> Options:
        fields = self.options.model_fields
        try:
            return self.options.model_validate(respelled(given, fields))
        except ValueError as error:
            listed = ", ".join(
                f"{name} ({', '.join(choices)})" if (choices := choices_of(field)) else name
                for name, field in fields.items()
            )
            raise InputError(
                "bad_options",
                f"{self.name} cannot use these options ({_faults(error)}). Its options are {listed}. "
                f"{self.options.ADVICE}".strip(),
            ) from error

    def takes_with(self, options: Options) -> Takes:
        """Some methods on spectra can learn from the pixels of regions instead."""
        return "pixels" if getattr(options, "learn_from", None) == "regions" else self.takes

    def require_target(self, kind: TargetKind) -> None:
        if kind not in self.targets:
            raise InputError(
                "unsupported_target", f"{self.name} cannot predict a {kind}. Choose another method."
            )

    def sound_among(self, target: str, classes: Sequence[str], options: Options) -> str | None:
        """The class of undamaged fruit. A method that cannot do without one asks for it."""
        sound = sound_class(target, classes, options.sound_class)
        if sound is None and self.needs_sound_class:
            raise InputError(
                "sound_class_needed",
                f"{self.name} must know which {target} means an undamaged fruit. Set the option sound_class "
                f"to one of {', '.join(classes[:20])}. If none does, choose a method such as sstn.",
            )
        return sound

    def choose_heatmap(self, explain: str | None) -> HeatmapKind | None:
        """The map that `explain` asks for: None means the method's own, and "none" means no map."""
        if explain == "none":
            return None
        for kind in self.heatmaps:
            if explain in (None, kind):
                return kind
        if explain is None:
            return None
        raise InputError(
            "unsupported_explanation",
            f"{self.name} cannot draw {explain!r}. Set explain to {' or '.join([*self.heatmaps, 'none'])}.",
        )

    def load(self, options: Options | None = None) -> ModuleType:
        """Imports torch, so the web process never calls it."""
        alone_in_a_stack = options and self.takes_with(options) != self.takes
        return importlib.import_module(
            "mlmodels.methods.stacking" if alone_in_a_stack else self.implementation
        )


def _faults(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    return "; ".join(
        f"it has no {fault['loc'][0]}"
        if fault["type"] == "extra_forbidden"
        else ": ".join([*map(str, fault["loc"]), fault["msg"].removeprefix("Value error, ")])
        for fault in error.errors()
    )
