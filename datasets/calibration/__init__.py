"""Stored values to reflectance: (raw − dark) / (white − dark), times the white's own reflectance."""
