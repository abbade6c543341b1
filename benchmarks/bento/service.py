"""What a competent user would put behind BentoML: the baselines of crops.py and score_cam.py, in a row."""

import base64
import io
import os
import tempfile
from pathlib import Path

import bentoml
import numpy as np
import torch
from PIL import Image
from pytorch_grad_cam.utils.image import show_cam_on_image
from skimage import transform
from torch import Tensor

import mlmodels
from benchmarks.speed.crops import baseline_crops, baseline_fruit
from benchmarks.speed.score_cam import StockTransformer, stock_score_cam
from mlmodels.framing import Square
from mlmodels.model import Model

_NAMES = [f"{prefix}scan.{suffix}" for prefix in ("", "WHITEREF_", "DARKREF_") for suffix in ("hdr", "raw")]


@bentoml.service(traffic={"timeout": 600})
class Baseline:
    def __init__(self) -> None:
        self.models = {path.stem: mlmodels.load(path) for path in Path(os.environ["BUNDLES"]).glob("*.zip")}
        self.stock = {name: StockTransformer(one.predictor.network) for name, one in self.models.items()}

    @bentoml.api
    def predict(self, file: list[Path], preset: str, explain: str) -> list[dict]:
        """`file` is the scan's header and data, then the white's, then the dark's."""
        model = self.models[preset]
        with tempfile.TemporaryDirectory() as folder:
            for name, received in zip(_NAMES, file, strict=True):
                Path(folder, name).symlink_to(received)
            images = (_paper_images if preset == "paper" else _default_images)(Path(folder, _NAMES[0]), model)
        planes = images.permute(0, 3, 1, 2)
        with torch.no_grad():
            results = [{"probabilities": row} for row in self.stock[preset](planes).softmax(1).tolist()]
        if explain != "none":
            for result, one in zip(results, planes, strict=True):
                result |= _pictures(stock_score_cam(model.predictor.network, one.contiguous()), one)
        return results


def _paper_images(header: Path, model: Model) -> Tensor:
    crops = torch.from_numpy(np.array(baseline_crops(header), np.float32))
    return model.predictor.features.standardise(crops, crops) * (crops[..., :1] != 0)


def _default_images(header: Path, model: Model) -> Tensor:
    """No library has the default's pixel features, so the baseline borrows Brixel's."""
    (reflectance, regions), side, images = baseline_fruit(header, 0, np.inf), model.frame.side, []
    for region in regions:
        radius = np.hypot(
            *(np.abs(np.argwhere(region.image) + 0.5 - np.divide(region.image.shape, 2)) + 0.5).T
        )
        size = [round(length * side / (2 * radius.max())) for length in region.image.shape]
        cover = transform.resize(region.image.astype(np.float32), size)
        pixels = transform.resize(reflectance[region.slice] * region.image[..., None], size)
        inside = np.pad(kept := cover >= 0.5, [((side - one) // 2, (side - one + 1) // 2) for one in size])
        images.append(model.predictor.features(Square(pixels[kept] / cover[kept, None], inside)))
    return torch.stack(images)


def _pictures(heat: np.ndarray, planes: Tensor) -> dict[str, str]:
    grey, png, values = planes[0].sigmoid()[..., None].numpy(), io.BytesIO(), io.BytesIO()
    Image.fromarray(show_cam_on_image(grey, heat, use_rgb=True)).save(png, "PNG")
    np.save(values, heat)
    return {
        "image": base64.b64encode(png.getvalue()).decode(),
        "values": base64.b64encode(values.getvalue()).decode(),
    }
