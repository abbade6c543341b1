"""The methods on mean spectra and their options. Light."""

from typing import Literal, Self

from pydantic import Field, model_validator

from mlmodels.cases import TargetKind
from mlmodels.registry.entry import Method, Options, RangeOptions

ScatterChoice = Literal["auto", "none", "snv", "msc", "vector"]
FilterChoice = Literal["auto", "none", "smooth", "first_derivative", "second_derivative"]
Projection = Literal["none", "pca", "pls"]
BandSelection = Literal["none", "cars", "spa", "union", "extrema"]

_SCATTER = "Scatter correction: SNV, MSC or vector normalisation. `auto` tries none and SNV."
_FILTER = "Savitzky-Golay filter. `auto` tries none and both derivatives."
_PROJECTION = "Replace the bands by their PCA or PLS scores."
_SELECTION = "How to choose bands. `union` keeps those of both CARS and SPA."
_MIXUP = "Train on random blends of two spectra, and of their labels."

_AS_MEASURED = {"scatter": "none", "filter": "none", "projection": "none"}
_PLAIN_TRAINING = {"early_stopping": False, "weight_decay": 0, "mixup": False}


class BandOptions(RangeOptions):
    """Which bands a method reads."""

    absorbance: bool = Field(False, description="Turn reflectance into log10(1 / R) first.")
    band_selection: BandSelection = Field("none", description=_SELECTION)
    max_bands: int | None = Field(
        None,
        ge=2,
        le=2000,
        description="Select at most this many bands, by SPA unless another way is chosen.",
    )
    cars_runs: int = Field(50, ge=5, le=500, description="Monte Carlo runs of CARS.")

    @property
    def selection(self) -> BandSelection:
        return "spa" if self.band_selection == "none" and self.max_bands else self.band_selection


class PreprocessingOptions(BandOptions):
    scatter: ScatterChoice = Field("auto", description=_SCATTER)
    filter: FilterChoice = Field("auto", description=_FILTER)
    window: int | None = Field(
        None,
        ge=3,
        le=201,
        description="The filter's width, an odd number of bands. Blank suits the band count.",
    )
    polynomial_order: int = Field(2, ge=2, le=5, description="The order of the filter's polynomial.")
    scatter_first: bool = Field(True, description="Correct scatter before the filter, not after it.")
    standardise: bool = Field(True, description="Scale every band to the same spread.")
    projection: Projection = Field("none", description=_PROJECTION)
    projection_components: int | None = Field(
        None, ge=1, le=100, description="Scores to keep. Blank cross-validates PLS, and keeps 20 of PCA."
    )

    @model_validator(mode="after")
    def _window_fits_the_polynomial(self) -> Self:
        if self.window is not None and (self.window % 2 == 0 or self.window <= self.polynomial_order):
            raise ValueError("window must be odd, and larger than polynomial_order")
        return self

    @model_validator(mode="after")
    def _nothing_is_set_in_vain(self) -> Self:
        if self.window is not None and self.filter == "none":
            raise ValueError("window is the width of a filter, so set filter too")
        if self.projection_components is not None and self.projection == "none":
            raise ValueError("projection_components needs a projection, such as pca")
        return self


class AutoOptions(BandOptions):
    ADVICE = "It finds its own scatter correction and filter. To set them, choose a method such as pls."


class PlsOptions(PreprocessingOptions):
    scatter: ScatterChoice = Field("none", description=_SCATTER)
    filter: FilterChoice = Field("none", description=_FILTER)
    components: int | None = Field(None, ge=1, le=100, description="Blank chooses by cross-validation.")
    max_components: int = Field(20, ge=1, le=100, description="The most components to try.")


class BaseLearnerOptions(PreprocessingOptions):
    """For a method that is also one of the learners under `stacking`."""

    learn_from: Literal["auto", "labels", "regions"] = Field(
        "auto",
        description="Mean spectra and their labels, or the pixels of regions, which gives class maps. "
        "By default, regions where the target has some and no fruit has a label.",
    )

    @model_validator(mode="after")
    def _pixels_have_their_own_preprocessing(self) -> Self:
        unused = {
            "absorbance": self.absorbance,
            "filter": self.filter not in ("auto", "none") or self.window,
            "max_bands": self.max_bands,
            "scatter": self.scatter in ("msc", "vector"),
            "projection": self.projection == "pca",
        }
        if self.learn_from == "regions" and (names := [name for name in unused if unused[name]]):
            raise ValueError(f"regions are learned from MNF components, so leave out {' and '.join(names)}")
        return self


class SvmOptions(BaseLearnerOptions):
    PAPER = {**_AS_MEASURED, "c": 100, "gamma": 0.01}

    c: float | None = Field(None, ge=1e-3, le=1e5, description="The cost of an error. Blank cross-validates.")
    gamma: float | None = Field(
        None, ge=1e-9, le=1e6, description="The RBF kernel's γ. Blank cross-validates."
    )


class RandomForestOptions(BaseLearnerOptions):
    PAPER = {**_AS_MEASURED, "trees": 100}

    projection: Projection = Field("pls", description=_PROJECTION)
    trees: int = Field(150, ge=1, le=1000, description="Trees in the forest.")


class SamOptions(BaseLearnerOptions):
    PAPER = {**_AS_MEASURED, "standardise": False, "max_angle": 0.12}

    max_angle: float | None = Field(
        None,
        gt=0,
        le=3.14,
        description="In radians. A fruit this far from every class gets even probabilities.",
    )
    standardise: bool = Field(
        True, description="Measure angles from the mean spectrum, with every band scaled to the same spread."
    )
    projection: Projection = Field("pls", description=_PROJECTION)


class NetworkOptions(PreprocessingOptions):
    epochs: int | None = Field(
        None, ge=1, le=20000, description="The most epochs. Blank suits the data's size."
    )
    learning_rate: float = Field(0.003, ge=1e-6, le=1, description="The optimiser's step size.")
    batch_size: int = Field(64, ge=1, le=20000, description="Spectra in each step.")
    optimiser: Literal["adam", "momentum"] = Field("adam", description="Adam, or descent with momentum 0.9.")
    weight_decay: float = Field(0.001, ge=0, le=1, description="The L2 penalty on the weights.")
    mixup: bool = Field(False, description=_MIXUP)
    early_stopping: bool = Field(
        True, description="Find the best epoch on a fifth of the fruit, then train that long on all of them."
    )
    target_loss: float = Field(0, ge=0, le=10, description="Stop once the training loss is this low.")


class BpOptions(NetworkOptions):
    PAPER = {
        **_AS_MEASURED,
        **_PLAIN_TRAINING,
        "scatter": "vector",
        "band_selection": "extrema",
        "max_bands": 8,
        "hidden": 5,
        "activation": "linear",
        "optimiser": "momentum",
        "learning_rate": 0.03,
        "batch_size": 20000,
        "epochs": 2000,
        "target_loss": 0.05,
    }

    projection: Projection = Field("pls", description=_PROJECTION)
    learning_rate: float = Field(0.01, ge=1e-6, le=1, description="The optimiser's step size.")
    hidden: int = Field(32, ge=1, le=512, description="Units in the hidden layer.")
    activation: Literal["tanh", "linear"] = Field("tanh", description="The hidden layer's activation.")


class Cnn1dOptions(NetworkOptions):
    PAPER = {
        **_PLAIN_TRAINING,
        "low_nm": 1000,
        "high_nm": 1600,
        "filter": "first_derivative",
        "scatter": "vector",
        "scatter_first": False,
        "learning_rate": 0.0005,
        "epochs": 500,
    }

    mixup: bool = Field(True, description=_MIXUP)


def _method(
    name: str, summary: str, options: type[Options], targets: tuple[TargetKind, ...] = ("number", "class")
) -> Method:
    return Method(
        name=name,
        summary=summary,
        takes="spectra",
        targets=targets,
        options=options,
        implementation=f"mlmodels.methods.{name}",
    )


SPECTRAL_METHODS = (
    _method("auto", "Tries many preprocessings and models, and averages the best. Start here.", AutoOptions),
    _method(
        "pls",
        "Partial least squares, the method that most studies use. Quick, and easy to compare.",
        PlsOptions,
    ),
    _method("svm", "A support vector machine: follows curved relations that PLS misses.", SvmOptions),
    _method("random_forest", "Many decision trees vote. It needs little tuning.", RandomForestOptions),
    _method(
        "sam", "The spectral angle mapper: the class with the nearest mean wins.", SamOptions, ("class",)
    ),
    _method("bp", "A small neural network on the spectrum. It needs many fruit.", BpOptions),
    _method(
        "cnn1d", "A network that learns shapes along the spectrum. It needs hundreds of fruit.", Cnn1dOptions
    ),
)
