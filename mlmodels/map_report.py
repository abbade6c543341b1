"""What a report says of a model's heat maps. Light."""

from typing import Literal

from pydantic import BaseModel, Field

MAP_NAMES = {
    "evidence": "Evidence",
    "score_cam": "Score-CAM",
    "grad_cam": "Grad-CAM",
    "pixel_map": "Pixel map",
    "class_map": "Class map",
}


class Deletion(BaseModel):
    """The score is the answer's probability, or the number."""

    scores: list[float] = Field(description="The mean score, with each share of `removed` taken away.")
    area: float = Field(description="The mean height of that curve. Lower is better.")


class MapFigures(BaseModel):
    kind: str
    deletion: Deletion | None
    peak_inside: float | None = Field(description="How often the hottest pixel lies in the marked region.")
    iou: float | None = Field(description="Of the marked region, and as many of the hottest pixels.")
    calm: float | None = Field(description="The share of sound fruit on which it finds nothing.")


class ShownFruit(BaseModel):
    key: str
    sample: str
    view: str
    label: str | float
    value: str | float
    right: bool = Field(description="For a number: the label lies inside the answer's interval.")
    found_nothing: bool
    image: str = Field(description="A PNG of the fruit with its map.")


class MapReport(BaseModel):
    part: Literal["test", "validation"]
    cases: int = Field(description="How many held-out cases were drawn at random to be measured.")
    deleted_from: int = Field(description="Those of them that were not judged sound.")
    with_regions: int = Field(description="Those of them with a region of their own defect.")
    removed: list[float] = Field(description="Shares of the fruit's pixels, hottest first.")
    random: Deletion | None = Field(description="What a smooth random map achieves.")
    figures: list[MapFigures] = Field(description="The method's own map first.")
    gallery: list[ShownFruit]


def map_columns(maps: MapReport, figures: MapFigures) -> dict[str, float]:
    """Those figures that could be measured, by title."""
    found = {
        "Score left": figures.deletion.area if figures.deletion else None,
        "By a random map": maps.random.area if maps.random else None,
        "Peak inside": figures.peak_inside,
        "IoU": figures.iou,
        "Sound fruit calm": figures.calm,
    }
    return {title: value for title, value in found.items() if value is not None}
