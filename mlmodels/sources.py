"""From what a caller hands over to a scan that a model accepts, with its fruit. Light."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets.captures import Capture
from datasets.checks import Survey, survey
from datasets.fruit import Fruit
from datasets.local_captures import find_captures
from datasets.modality import MODALITY_NAMES
from datasets.problems import Check, InputError
from datasets.scan_settings import ScanSettings
from datasets.scans import Scan, open_scan
from mlmodels.accepts import Accepts, Alignment
from mlmodels.arrays import cube_scan, photo_scan

Source = Scan | Capture | Path | str | NDArray[Any]


def opened(source: Source, accepts: Accepts, settings: ScanSettings, **array: Any) -> Scan:
    if isinstance(source, np.ndarray):
        return (cube_scan if accepts.modality == "cube" else photo_scan)(source, settings, **array)
    if array:
        raise TypeError(f"{', '.join(array)} can only come with an array.")
    if isinstance(source, str | Path):
        captures = find_captures([source])
        if len(captures) != 1:
            raise InputError("several_scans", f"{source} holds {len(captures)} scans. Predict one at a time.")
        source = captures[0]
    return open_scan(source, settings) if isinstance(source, Capture) else source


def surveyed(
    scan: Scan, accepts: Accepts, fruit: Sequence[Fruit] | None
) -> tuple[Survey, Alignment, list[Check]]:
    if scan.modality != accepts.modality:
        raise InputError(
            "wrong_modality",
            f"{scan.name} reads as {MODALITY_NAMES[scan.modality]} data, but the model takes "
            f"{MODALITY_NAMES[accepts.modality]}s. Send one of those, or set its modality.",
        )
    alignment = accepts.align(scan.name, scan.bands, scan.wavelengths_nm)
    accepts.require_units(scan.name, scan.units, " ".join(check.detail for check in scan.checks))
    found = survey(scan, fruit)
    # The model's own alignment says all there is to say about wavelengths.
    checks = [check for check in found.checks if check.code != "wavelengths_differ"]
    return found, alignment, [*checks, *alignment.warnings]


def only_fruit(scan: Scan, found: Sequence[Fruit], sent: str) -> Fruit:
    """`sent` is what the refusal calls the request's views."""
    if len(found) != 1:
        raise InputError(
            "not_one_fruit",
            f"Several {sent} in one request are views of one fruit, but {scan.name} shows {len(found)}. "
            "Send each tray in a request of its own.",
        )
    return found[0]
