"""The methods that learn from regions, and their options. Light."""

from typing import Literal, Self, get_args

from pydantic import Field, model_validator

from mlmodels.registry.entry import Method, Options, RangeOptions
from mlmodels.registry.spectra import BandSelection

Learner = Literal["random_forest", "svm", "sam"]


class RegionOptions(RangeOptions):
    scatter: Literal["auto", "none", "snv"] = Field(
        "auto",
        description="SNV removes shading and glare. `auto` uses it unless the classes need their brightness.",
    )
    components: int = Field(12, ge=1, le=32, description="MNF components to keep.")
    clean: bool = Field(True, description="Smooth the map, and let no glare, edge or speck count as damage.")
    area_threshold: float | None = Field(
        None,
        gt=0,
        lt=1,
        description="A fruit is damaged above this share of its area. Blank learns it on validation.",
    )


class StackingOptions(RegionOptions):
    PAPER = {
        "scatter": "none",
        "components": 4,
        "discriminant": False,
        "c": 100,
        "gamma": 0.01,
        "max_angle": 0.12,
        "clean": False,
    }

    learners: Literal["all", Learner] = Field("all", description="All three base learners, or one alone.")
    band_selection: BandSelection = Field(
        "union", description="How to choose bands. `union` keeps those of both CARS and SPA."
    )
    discriminant: bool = Field(
        True, description="Turn the MNF components onto the axes that part the classes."
    )
    trees: int = Field(100, ge=1, le=1000, description="Trees in the forest.")
    c: float = Field(1, ge=1e-3, le=1e5, description="The SVM's cost of an error.")
    gamma: float | None = Field(
        None, ge=1e-9, le=1e6, description="The RBF kernel's γ. Blank suits the number of components."
    )
    max_angle: float | None = Field(
        None, gt=0, le=3.14, description="In radians. All larger spectral angles count the same."
    )

    @property
    def chosen_learners(self) -> tuple[Learner, ...]:
        return get_args(Learner) if self.learners == "all" else (self.learners,)


class PatchCnnOptions(RegionOptions):
    PAPER = {"network": "study", "side": 256, "learning_rate": 0.1, "batch_size": 50, "clean": False}

    network: Literal["context", "study"] = Field(
        "context",
        description="`context` judges small patches from their surroundings and all bands. "
        "`study` judges each large patch alone, from three bands shown as colour.",
    )
    side: int | None = Field(
        None,
        ge=32,
        le=512,
        multiple_of=32,
        description="Each fruit is fitted into a square of this many pixels. Blank suits the fruit's size.",
    )
    patch: int = Field(
        32,
        ge=16,
        le=128,
        multiple_of=16,
        description="The side of the study's patches, which overlap by half.",
    )
    epochs: int | None = Field(
        None, ge=1, le=2000, description="Passes over the fruit. By default, fewer for a larger set."
    )
    learning_rate: float = Field(0.01, gt=0, le=1, description="The optimiser's highest step size.")
    batch_size: int = Field(6, ge=1, le=512, description="Fruit, or the study's patches, in each step.")
    early_stopping: bool = Field(False, description="Stop once some fruit set aside no longer improve.")

    @model_validator(mode="after")
    def _patches_tile_the_square(self) -> Self:
        if self.network == "study" and (not self.side or self.side % self.patch):
            raise ValueError("the study's network needs a side that is a multiple of patch")
        return self


def region_options(method: Method, options: Options) -> RegionOptions:
    """A base learner alone is as it is in the stack, but for the options that the two share."""
    if isinstance(options, RegionOptions):
        return options
    given = options.model_dump(exclude_none=True)
    shared = {name: value for name, value in given.items() if name in StackingOptions.model_fields}
    if shared["band_selection"] == "none":
        del shared["band_selection"]
    if count := given.get("projection_components"):
        shared["components"] = min(count, 32)
    return StackingOptions.model_validate(shared | {"learners": method.name})


REGION_METHODS = (
    Method(
        name="stacking",
        summary="Learns from marked regions, and classifies every pixel by a forest, an SVM and its angle.",
        takes="pixels",
        targets=("class",),
        heatmaps=("class_map",),
        options=StackingOptions,
        implementation="mlmodels.methods.stacking",
    ),
    Method(
        name="patch_cnn",
        summary="Learns from marked regions on cubes or photos, and classifies patches by their look.",
        takes="pixels",
        targets=("class",),
        modalities=("cube", "rgb"),
        heatmaps=("class_map",),
        options=PatchCnnOptions,
        implementation="mlmodels.methods.patch_cnn",
    ),
)
