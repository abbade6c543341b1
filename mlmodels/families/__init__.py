"""One kind of model for each kind of input. Each module's `FAMILY` serves every method that takes it."""
