"""Writes a fruit's crop for other programs."""

from pathlib import Path

import numpy as np

from datasets.fruit import Crop

_OFF_THE_FRUIT = -9999


def write_envi_crop(crop: Crop, header_path: Path) -> Path:
    """Float32 ENVI with the background marked as ignored. Returns the data file, beside the header."""
    from spectral.io import envi

    metadata: dict[str, object] = {
        "description": f"One fruit, in {crop.units}",
        "data ignore value": _OFF_THE_FRUIT,
    }
    if crop.units == "reflectance":
        metadata["reflectance scale factor"] = 1
    if crop.wavelengths_nm is not None:
        metadata |= {"wavelength": crop.wavelengths_nm.tolist(), "wavelength units": "Nanometers"}
    values = np.where(crop.mask[..., None], crop.values, np.float32(_OFF_THE_FRUIT))
    envi.save_image(str(header_path), values, metadata=metadata, interleave="bil", ext=".raw", force=True)
    return header_path.with_suffix(".raw")
