"""A scan as tiles, spectra and outlines, read only where a person is looking."""
