"""The parts that methods on mean spectra are made of. Importing the package itself loads nothing."""
