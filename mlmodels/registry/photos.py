"""Methods that look at one fruit's photos and X-rays. Light."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, field_validator, model_validator

from mlmodels.registry.entry import Method, Options


class CnnLstmOptions(Options):
    PAPER = {
        "backbone": "resnet18",
        "fusion": "image",
        "features": "classifier",
        "head": "lstm",
        "hidden": 128,
        "layers": 2,
        "fine_tune": True,
        "epochs": 200,
        "learning_rate": 1e-5,
        "batch": 4,
    }

    backbone: Literal["mobilenetv2", "resnet18", "googlenet", "squeezenet"] = Field(
        "mobilenetv2", description="The CNN that reads each picture."
    )
    fusion: Literal["feature", "image", "rgb", "xray"] = Field(
        "feature",
        description="Join photos and X-rays after the CNN, or as six channels before it, or use one alone.",
    )
    weights: str = Field(
        "pretrained",
        pattern=r"^(pretrained|random|\w[\w.-]{0,100}\.(safetensors|pth|pt))$",
        description="pretrained, random, or the name of a file in the server's weights folder.",
    )
    fine_tune: bool = Field(False, description="Train the CNN too. This takes hours without a GPU.")
    features: Literal["stages", "classifier"] = Field(
        "stages",
        description="The means and peaks of the CNN's first three stages, or its classifier's 1,000 outputs.",
    )
    head: Literal["ring", "lstm"] = Field(
        "ring", description="Give one answer whichever side came first, or read the views once, in order."
    )
    hidden: int = Field(32, ge=4, le=512, description="The LSTM's width.")
    layers: int = Field(1, ge=1, le=4, description="The LSTM's depth.")
    dropout: float = Field(0.2, ge=0, le=0.9, description="Between the LSTM's layers.")
    side: int = Field(224, ge=32, le=512, description="Each fruit is scaled to a square of this many pixels.")
    augment: bool = Field(True, description="Rotate, shear, shift, brighten and sharpen while training.")
    epochs: int | None = Field(
        None, ge=1, le=2000, description="Passes over the fruit. By default, fewer for a larger set."
    )
    learning_rate: float | None = Field(
        None, gt=0, le=0.1, description="Adam's highest rate. By default, far lower for fine-tuning."
    )
    batch: int | None = Field(
        None, ge=1, le=256, description="Fruit in each step. By default 16, or 4 for fine-tuning."
    )

    @model_validator(mode="before")
    @classmethod
    def _one_modality(cls, given: Any) -> Any:
        if isinstance(given, Mapping) and given.get("modality") in ("rgb", "xray"):
            rest = {name: value for name, value in given.items() if name != "modality"}
            return rest | {"fusion": given["modality"]}
        return given

    @field_validator("backbone", mode="before")
    @classmethod
    def _as_libraries_spell_it(cls, given: Any) -> Any:
        return given.casefold().replace("_", "").replace("-", "") if isinstance(given, str) else given


PHOTO_METHODS = (
    Method(
        name="cnn_lstm",
        summary="A pretrained CNN reads each photo and X-ray of a fruit, and an LSTM joins the views.",
        takes="views",
        targets=("class", "number"),
        modalities=("rgb", "xray"),
        heatmaps=("grad_cam",),
        options=CnnLstmOptions,
        implementation="mlmodels.methods.cnn_lstm",
    ),
)
