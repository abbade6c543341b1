"""The README inside a bundle. Light."""

import re

from mlmodels.manifest import Manifest
from mlmodels.metrics import Figures
from mlmodels.registry import method_named

_CLASS_FIGURES = {"accuracy": "Accuracy", "f1": "F1"}
_NUMBER_FIGURES = {"rmse": "RMSE", "r2": "R²", "bias": "Bias"}


def model_card(manifest: Manifest) -> str:
    target, accepts = manifest.target, manifest.accepts
    facts = [f"Method: `{manifest.method}`. {method_named(manifest.method).summary}"]
    if manifest.classes:
        facts.append(f"Predicts {_plain(target.name)}: {', '.join(map(_plain, manifest.classes))}.")
    else:
        facts.append(f"Predicts {_plain(target.name)}{f' in {_plain(target.unit)}' if target.unit else ''}.")
    if manifest.interval_half_width is not None:
        facts.append(
            f"Nine answers in ten should lie within {manifest.interval_half_width:.3g} of the truth."
        )
    if correction := manifest.correction:
        facts.append(
            f"Corrected on {correction.samples} fruit: slope {correction.slope:.4g}, "
            f"bias {correction.bias:.4g}."
        )
    facts.append(f"Takes {accepts}{f', as {accepts.units}' if accepts.units else ''}.")
    names = _CLASS_FIGURES if manifest.classes else _NUMBER_FIGURES
    parts = {"Validation": manifest.metrics.validation, "Test": manifest.metrics.test}
    lines = [
        f"# {_plain(manifest.name) or 'A Brixel model'}",
        "",
        *(f"- {fact}" for fact in facts),
        "",
        "## Figures",
        "",
        "Each comes from fruit that the fit never saw, with its 95% confidence interval.",
        "",
        f"| | Fruit | {' | '.join(names.values())} |",
        "|---" * (len(names) + 2) + "|",
        *(
            f"| {part} | {figures.samples} | {' | '.join(_figure(figures, name) for name in names)} |"
            for part, figures in parts.items()
            if figures
        ),
        "",
        "They hold for fruit and cameras like those in training. Trust no answer whose `in_domain` is false.",
        "",
        "## Use",
        "",
        "    brixel predict BUNDLE.zip SCAN.hdr",
    ]
    return "\n".join(lines) + "\n"


def _figure(figures: Figures, name: str) -> str:
    if (value := getattr(figures, name)) is None:
        return "–"
    interval = figures.confidence.get(name)
    return f"{value:.3g}" + (f" ({interval[0]:.3g} to {interval[1]:.3g})" if interval else "")


def _plain(text: str) -> str:
    """A user's words, which must not become Markdown or HTML."""
    return re.sub(r"([\\`*\[\]<>|&#])", r"\\\1", " ".join(text.split()))
