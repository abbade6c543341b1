"""Does once, on made-up fruit, what makes a first prediction slow: imports, fonts and first allocations."""

from mlmodels.model import Model


def rehearse(model: Model) -> None:
    model.trial_outputs()
