"""Every method by name. One entry drives validation, forms, docs and the contract tests. Light."""

from datasets.problems import InputError
from mlmodels.registry.cubes import CUBE_METHODS
from mlmodels.registry.entry import Method, Options
from mlmodels.registry.photos import PHOTO_METHODS
from mlmodels.registry.regions import REGION_METHODS
from mlmodels.registry.spectra import SPECTRAL_METHODS

__all__ = ["METHODS", "Method", "Options", "method_named"]

METHODS: dict[str, Method] = {
    method.name: method for method in (*SPECTRAL_METHODS, *CUBE_METHODS, *REGION_METHODS, *PHOTO_METHODS)
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError("unknown_method", f"There is no method {name!r}. Choose from {', '.join(METHODS)}.")
    return METHODS[name]
