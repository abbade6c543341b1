import cv2
import numpy as np
from datasets.fruit import fruit_from_mask
from datasets.segmentation.order import numbered


def segment(scan):
    grey = scan.sketch.planes.mean(axis=0)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(
        (grey > 0.3 * np.quantile(grey, 0.97)).astype(np.uint8)
    )
    areas = stats[:, 4]
    found = [fruit_from_mask(0, labels == n) for n in range(1, count) if areas[n] > 0.1 * areas[1:].max()]
    return numbered(found, scan.settings.tray_grid, scan.height, scan.width)
