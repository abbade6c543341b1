"""Methods that learn from a fruit's pixels and its label. Light."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from mlmodels.registry.entry import Method, RangeOptions

_STUDY = {
    "low_nm": 1000,
    "high_nm": 1600,
    "preprocessing": "derivative",
    "components": 0,
    "side": 120,
    "enlarge": False,
    "augment": False,
    "epochs": 100,
    "early_stopping": False,
    "optimiser": "adam",
    "score_cam": "paper",
}

Side = Annotated[
    int, Field(ge=8, le=160, description="Each fruit is fitted into a square of this many pixels.")
]
Enlarge = Annotated[bool, Field(description="Scale a small fruit up to fill the square.")]
Rate = Annotated[float, Field(gt=0, le=0.1, description="The optimiser's highest learning rate.")]


class CubeOptions(RangeOptions):
    preprocessing: Literal["snv", "derivative"] = Field(
        "snv",
        description="For each pixel: SNV with its brightness kept aside, or a normalised first derivative.",
    )
    components: int = Field(12, ge=0, le=64, description="MNF components to keep; 0 keeps every band.")
    side: Side = 32
    enlarge: Enlarge = True
    augment: bool = Field(True, description="Vary the fruit while training, in ways that keep their labels.")
    epochs: int | None = Field(
        None, ge=1, le=2000, description="The most passes over the fruit. By default, fewer for a larger set."
    )
    early_stopping: bool = Field(True, description="Stop once some fruit that are set aside gain no more.")
    optimiser: Literal["annealed", "adam"] = Field(
        "annealed", description="AdamW at a rate that rises and then falls, or plain Adam at a constant rate."
    )
    learning_rate: Rate = 0.003
    score_cam: Literal["centred", "paper"] = Field(
        "centred", description="Weigh each mask against the average mask, or against an empty input."
    )


class EvidenceOptions(CubeOptions):
    side: Side = 64
    enlarge: Enlarge = False
    learning_rate: Rate = 0.01
    width: int = Field(32, ge=8, le=128, description="Features for each pixel.")


class CnnOptions(CubeOptions):
    PAPER = _STUDY | {
        "width": 16,
        "kernel": 5,
        "pool": 3,
        "batch_norm": False,
        "pooling": "flatten",
        "learning_rate": 0.001,
    }

    learning_rate: Rate = 0.006
    width: int = Field(32, ge=4, le=128, description="Kernels in each of the three convolutions.")
    kernel: int = Field(3, ge=1, le=9, description="The side of a kernel, in pixels. It must be odd.")
    pool: int = Field(2, ge=2, le=4, description="The side of each of the two average pools.")
    batch_norm: bool = Field(True, description="Normalise each convolution's output.")
    pooling: Literal["flatten", "rms"] = Field(
        "rms", description="What the dense layer gets: every place, or each map's root mean square."
    )

    @model_validator(mode="after")
    def _maps_remain(self) -> Self:
        if self.kernel % 2 == 0:
            raise ValueError("kernel must be odd")
        if self.side < 2 * self.pool**2:
            raise ValueError(f"side must be at least {2 * self.pool**2} for a pool of {self.pool}")
        return self


class SstnOptions(CubeOptions):
    PAPER = _STUDY | {
        "patch": 12,
        "width": 64,
        "pooling": "mean",
        "optimiser": "annealed",
        "learning_rate": 0.0005,
    }

    patch: int = Field(4, ge=2, le=40, description="The side of a patch, in pixels. It must divide side.")
    width: int = Field(32, ge=8, le=256, multiple_of=4, description="Features for each patch.")
    depth: int = Field(2, ge=1, le=8, description="Transformer layers.")
    pooling: Literal["mean", "mean_and_peak"] = Field(
        "mean_and_peak", description="How patches are summed up. The peak lets one small defect count."
    )

    @model_validator(mode="after")
    def _patches_tile_the_square(self) -> Self:
        if self.side % self.patch or not 2 <= self.side // self.patch <= 24:
            raise ValueError("side must be 2 to 24 times patch")
        return self


def _study_method(name: str, options: type[CubeOptions], summary: str) -> Method:
    return Method(
        name=name,
        summary=summary,
        takes="crops",
        targets=("class", "number"),
        heatmaps=("score_cam", "grad_cam"),
        options=options,
        implementation=f"mlmodels.methods.{name}",
    )


CUBE_METHODS = (
    Method(
        name="evidence",
        summary="Scores every pixel for each defect, from the fruit's labels alone, and shows it sharply.",
        takes="crops",
        targets=("class",),
        heatmaps=("evidence", "score_cam", "grad_cam"),
        needs_sound_class=True,
        options=EvidenceOptions,
        implementation="mlmodels.methods.evidence",
    ),
    _study_method(
        "sstn",
        SstnOptions,
        "A transformer that sees each fruit's pixels in every band, and so finds small defects.",
    ),
    _study_method("cnn2d", CnnOptions, "A small convolutional network over each fruit's pixels."),
    _study_method("cbam", CnnOptions, "cnn2d, with attention to the features and the places that matter."),
)
