"""Files to arrays: readers, calibration, segmentation, quality checks and the simulator."""
