"""Arrays to answers: preprocessing, methods, splits, metrics, heat maps and bundles."""
