"""Opens a stored scan exactly as it was read when its fruit were found."""

from datasets.scan_settings import ScanSettings
from datasets.scans import Scan, open_scan
from inspection.models import Calibration
from inspection.services.file_sets import capture_of, files_of


def open_calibrated(calibration: Calibration) -> Scan:
    capture = capture_of(calibration.scan.name, files_of(calibration.files))
    return open_scan(capture, ScanSettings.model_validate(calibration.scan_settings))
