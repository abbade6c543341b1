"""Methods that look at a fruit's pixels. Light."""

from typing import Literal, Self

from pydantic import Field, model_validator

from mlmodels.registry.entry import Method, Options


class SstnOptions(Options):
    PAPER = {
        "low_nm": 1000,
        "high_nm": 1600,
        "preprocessing": "derivative",
        "components": 0,
        "side": 120,
        "enlarge": False,
        "patch": 12,
        "width": 64,
        "pooling": "mean",
        "augment": False,
        "epochs": 100,
        "learning_rate": 0.0005,
        "score_cam": "paper",
    }

    low_nm: float | None = Field(None, ge=0, le=30000, description="Ignore bands below this wavelength.")
    high_nm: float | None = Field(None, ge=0, le=30000, description="Ignore bands above this wavelength.")
    preprocessing: Literal["snv", "derivative"] = Field(
        "snv",
        description="For each pixel: SNV with its brightness kept aside, or a normalised first derivative.",
    )
    components: int = Field(12, ge=0, le=64, description="MNF components to keep; 0 keeps every band.")
    side: int = Field(32, ge=8, le=160, description="Each fruit is fitted into a square of this many pixels.")
    enlarge: bool = Field(True, description="Scale a small fruit up to fill the square.")
    patch: int = Field(4, ge=2, le=40, description="The side of a patch, in pixels. It must divide side.")
    width: int = Field(32, ge=8, le=256, multiple_of=4, description="Features for each patch.")
    depth: int = Field(2, ge=1, le=8, description="Transformer layers.")
    pooling: Literal["mean", "mean_and_peak"] = Field(
        "mean_and_peak", description="How patches are summed up. The peak lets one small defect count."
    )
    augment: bool = Field(True, description="Turn, flip, shift, scale and fade the fruit while training.")
    epochs: int | None = Field(
        None, ge=1, le=2000, description="Passes over the fruit. By default, fewer for a larger set."
    )
    learning_rate: float = Field(0.003, gt=0, le=0.1, description="AdamW's highest learning rate.")
    score_cam: Literal["centred", "paper"] = Field(
        "centred", description="Weigh each mask against the average mask, or against an empty input."
    )

    @model_validator(mode="after")
    def _patches_tile_the_square(self) -> Self:
        if self.side % self.patch or not 2 <= self.side // self.patch <= 24:
            raise ValueError("side must be 2 to 24 times patch")
        if self.low_nm is not None and self.high_nm is not None and self.low_nm >= self.high_nm:
            raise ValueError("low_nm must be below high_nm")
        return self


CUBE_METHODS = (
    Method(
        name="sstn",
        summary="A transformer that sees each fruit's pixels in every band, and so finds small defects.",
        takes="crops",
        targets=("class", "number"),
        heatmaps=("score_cam",),
        options=SstnOptions,
        implementation="mlmodels.methods.sstn",
    ),
)
