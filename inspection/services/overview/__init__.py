"""Where a study stands: its counts, its labels, its spectra, and what could mislead a model."""
