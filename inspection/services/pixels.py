"""Opens a stored scan exactly as it was read when its fruit were found."""

from datasets.modality import Modality
from datasets.scan_settings import ScanSettings
from datasets.scans import Scan, open_scan
from inspection.models import Calibration
from inspection.services.file_sets import capture_of, files_of


def modality_of(calibration: Calibration) -> Modality:
    """A picture may since have been called a photo in place of an X-ray, or the reverse."""
    if calibration.scan.modality == "cube":
        return "cube"
    return "rgb" if calibration.band_set.count == 3 else "xray"


def open_calibrated(calibration: Calibration) -> Scan:
    capture = capture_of(calibration.scan.name, files_of(calibration.files), modality_of(calibration))
    return open_scan(capture, ScanSettings.model_validate(calibration.scan_settings))
