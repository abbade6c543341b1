"""Pixels of a scan marked with a class: from mask images, ENVI region exports and drawn shapes."""
