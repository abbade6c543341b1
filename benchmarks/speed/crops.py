"""A simulated raw tray, from its files to each fruit as 120 × 120 normalised first derivatives."""

import tempfile
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import ndimage
from scipy.signal import savgol_filter
from skimage import feature, filters, segmentation, transform
from skimage.measure import regionprops
from spectral.io import envi

from benchmarks.harness import Timing, side_by_side
from datasets.fruit import Fruit
from datasets.local_captures import find_captures
from datasets.scans import open_scan
from datasets.segmentation import find_fruit
from datasets.simulator import simulate_tray
from mlmodels.accepts import Alignment
from mlmodels.chemometrics.operators import band_range, savitzky_golay_matrix
from mlmodels.device import for_each_fruit
from mlmodels.framing import Frame
from mlmodels.networks.features import PixelFeatures

SIDE, LOW_NM, HIGH_NM, WINDOW = 120, 1000, 1600, 11
Crops = list[NDArray[np.float32]]


def brixel_crops(header: Path, alignment: Alignment, features: PixelFeatures) -> Crops:
    """The steps that a model takes for a prediction."""
    scan = open_scan(find_captures([header])[0])

    def prepared(fruit: Fruit) -> NDArray[np.float32]:
        square = Frame(SIDE, enlarge=False, turnable=False).fit(scan.crop(fruit), alignment)
        return features.lay_out((slopes for slopes, _ in features.in_blocks(square)), square.inside).numpy()

    return for_each_fruit(prepared, find_fruit(scan))


def baseline_fruit(header: Path, low_nm: float, high_nm: float) -> tuple[NDArray[np.float32], list]:
    """With spectral, scipy and scikit-image: the whole cube's reflectance, and its fruit in reading order."""
    images = [envi.open(header.with_name(prefix + header.name)) for prefix in ("", "WHITEREF_", "DARKREF_")]
    raw, white, dark = (np.asarray(image.load()) for image in images)
    white, dark = white.mean(axis=0), dark.mean(axis=0)
    wavelengths = np.array(images[0].bands.centers)
    kept = np.flatnonzero((wavelengths >= low_nm) & (wavelengths <= high_nm))
    reflectance = ((raw - dark) / (white - dark))[..., kept[0] : kept[-1] + 1]

    grey = reflectance.mean(axis=2)
    mask = ndimage.binary_fill_holes(grey > filters.threshold_otsu(grey))
    distance = ndimage.distance_transform_edt(mask)
    markers = np.zeros(mask.shape, int)
    peaks = feature.peak_local_max(distance, min_distance=30, exclude_border=False)
    markers[tuple(peaks.T)] = np.arange(1, len(peaks) + 1)
    regions = regionprops(segmentation.watershed(-distance, markers, mask=mask))
    return reflectance, sorted(regions, key=lambda one: (one.centroid[0] // 160, one.centroid[1]))


def baseline_crops(header: Path) -> Crops:
    reflectance, regions = baseline_fruit(header, LOW_NM, HIGH_NM)
    derivative = savgol_filter(reflectance, WINDOW, 2, deriv=1, axis=2)
    derivative /= np.linalg.norm(derivative, axis=2, keepdims=True)
    crops = []
    for region in regions:
        pixels = derivative[region.slice] * region.image[..., None]
        if max(region.image.shape) > SIDE:
            pixels = transform.rescale(pixels, SIDE / max(region.image.shape), channel_axis=2)
        margins = [((SIDE - size) // 2, (SIDE - size + 1) // 2) for size in pixels.shape[:2]]
        crops.append(np.pad(pixels, [*margins, (0, 0)]))
    return crops


def prepare(wavelengths_nm: NDArray[np.float64]) -> tuple[Alignment, PixelFeatures]:
    """What a loaded model already holds."""
    bands = band_range(wavelengths_nm, LOW_NM, HIGH_NM)
    features = PixelFeatures(len(bands), 0, snv=False)
    features.derivative.copy_(torch.from_numpy(savitzky_golay_matrix(len(bands), WINDOW, 2, 1)))
    return Alignment(slice(bands[0], bands[-1] + 1)), features


def agreement(ours: Crops, theirs: Crops) -> float:
    """The least cosine between a fruit's summed spectra on the two sides."""
    sums = np.array([[crop.sum(axis=(0, 1)) for crop in pair] for pair in zip(ours, theirs, strict=True)])
    sums /= np.linalg.norm(sums, axis=2, keepdims=True)
    return float((sums[:, 0] * sums[:, 1]).sum(axis=1).min())


def measure() -> list[Timing]:
    tray = simulate_tray(0)
    model = prepare(tray.wavelengths_nm)
    with tempfile.TemporaryDirectory() as folder:
        header = tray.write(folder, "tray")[0]
        ours, theirs = brixel_crops(header, *model), baseline_crops(header)
        assert len(ours) == len(tray.fruit)
        assert agreement(ours, theirs) > 0.9995
        return [
            side_by_side(
                "Tray to preprocessed fruit crops",
                lambda: brixel_crops(header, *model),
                lambda: baseline_crops(header),
                target=10,
                rounds=11,
            )
        ]
