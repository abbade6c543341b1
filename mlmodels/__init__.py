"""Arrays to answers: preprocessing, methods, splits, metrics, heat maps and bundles."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mlmodels.model import Model


def load(bundle: str | Path) -> "Model":
    """The model in a bundle. torch is imported here, so that importing the package stays light."""
    from mlmodels.model import Model

    return Model.load(Path(bundle))
