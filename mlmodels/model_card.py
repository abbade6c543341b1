"""The README inside a bundle. Users' words stand only in its prose, never in its code."""

import re
from collections.abc import Sequence

from mlmodels.manifest import Manifest
from mlmodels.metrics import Figures
from mlmodels.portable.coefficients import COEFFICIENTS, Coefficients
from mlmodels.portable.export import ONNX, OPSET, TOLERANCE, outputs_of
from mlmodels.portable.graph import Graph, Port
from mlmodels.registry import method_named

_CLASS_FIGURES = {"accuracy": "Accuracy", "f1": "F1"}
_NUMBER_FIGURES = {"rmse": "RMSE", "r2": "R²", "bias": "Bias"}
_SESSION = f'import onnxruntime\n\nsession = onnxruntime.InferenceSession("{ONNX}")\n\n\n'


def model_card(manifest: Manifest, graph: Graph | None, coefficients: Coefficients | None) -> str:
    sections = [
        f"# {_plain(manifest.name) or 'A Brixel model'}",
        *_facts(manifest),
        *_figures(manifest),
        "## With Brixel",
        "`brixel predict BUNDLE.zip SCAN_OR_FOLDER`, or `mlmodels.load(bundle).predict(scan)` in Python. "
        "Both start from raw files, and also give heat maps, intervals and `in_domain`.",
        *(_onnx(manifest, graph) if graph else []),
        *(_linear(coefficients, graph) if coefficients and graph else []),
        *_limits(manifest),
    ]
    return "\n\n".join(sections) + "\n"


def _facts(manifest: Manifest) -> list[str]:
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
    if verdict := manifest.verdict:
        source = "learned on validation" if verdict.learned else "stated, not learned"
        facts.append(f"A fruit counts as damaged above {verdict.area_threshold:.2%} of its area ({source}).")
    if correction := manifest.correction:
        facts.append(
            f"Corrected on {correction.samples} fruit: slope {correction.slope:.4g}, "
            f"bias {correction.bias:.4g}."
        )
    units = f", as {accepts.units}" if accepts.units and accepts.modality == "cube" else ""
    facts.append(f"Takes {_plain(str(accepts))}{units}.")
    return ["\n".join(f"- {fact}" for fact in facts)]


def _figures(manifest: Manifest) -> list[str]:
    names = _CLASS_FIGURES if manifest.classes else _NUMBER_FIGURES
    if manifest.metrics.training and manifest.metrics.training.pixels:
        names = names | {"pixel_accuracy": "Pixel accuracy"}
    rows = [
        [part, str(figures.samples), *(_figure(figures, name) for name in names)]
        for part, figures in (("Validation", manifest.metrics.validation), ("Test", manifest.metrics.test))
        if figures
    ]
    return [
        "## Figures",
        "Each comes from fruit that the fit never saw, with its 95% confidence interval.",
        _table(["", "Fruit", *names.values()], rows),
    ]


def _onnx(manifest: Manifest, graph: Graph) -> list[str]:
    first, *others = outputs_of(graph, manifest)
    rows = [_port("Input", port, "float32") for port in graph.inputs]
    rows += [_port("Output", first, "float64"), *(_port("Output", port, "float32") for port in others)]
    result = "probabilities, in the order of `classes` in `manifest.json`" if manifest.classes else "number"
    scale = "" if manifest.classes else " of the target's standard deviation"
    return [
        "## With numpy and onnxruntime alone",
        f"`{ONNX}` (opset {OPSET}) holds the model with its preprocessing"
        f"{', slope and bias' if manifest.correction else ''}. "
        f"Its answers were checked to match Brixel's within {TOLERANCE}{scale}.",
        _table(["", "Name", "Type", "Shape", "Meaning"], rows),
        "These steps stay outside the graph:",
        "\n".join([*_calibration(manifest), graph.steps.strip()]),
        f"`answer` gives one fruit's {result}. Run this in the unzipped bundle, and then put your own data "
        "in its last line.",
        _code(f"{_SESSION}{graph.recipe.strip()}", graph.example),
    ]


def _calibration(manifest: Manifest) -> list[str]:
    accepts = manifest.accepts
    if accepts.modality != "cube":
        return [] if accepts.modalities else ["- Turn the picture upright, and scale its values to 0..1."]
    units = {
        "reflectance": "Calibrate to reflectance from 0 to 1: (raw − dark) / (white − dark), times the white "
        "panel's own reflectance if the scan settings give one.",
        "counts": "Leave the values as raw counts, with the lamp and exposure of training.",
        None: "Use the units of the table that the model learned from.",
    }
    bands = f"Give all {accepts.bands} bands of the training camera, in its order."
    if accepts.wavelengths_nm:
        bands = (
            f"Give exactly the {accepts.bands} bands of `accepts.wavelengths_nm` in `manifest.json`, in that "
            "order. From other bands, pick or interpolate these (`np.interp`)."
        )
    return [f"- {units[accepts.units]}", f"- {bands}"]


def _linear(coefficients: Coefficients, graph: Graph) -> list[str]:
    return [
        "## From the coefficients",
        f"`{COEFFICIENTS}` has the intercept, and a row for each band that the model reads, numbered from 1 "
        "among the bands above. Every linear step is multiplied into them, so this gives the same answers.",
        _code(f"\n{coefficients.recipe.strip()}", graph.example),
    ]


def _limits(manifest: Manifest) -> list[str]:
    limits = [
        "The figures hold for fruit, cameras and lighting like those in training. "
        "Evaluate the model again for a new season, variety or camera.",
        "Trust no answer whose `in_domain` is false. Only Brixel gives that check: "
        "the other files answer whatever they are given, even the wrong bands or units.",
    ]
    if manifest.most_views > 1 and not manifest.accepts.modalities:
        limits.append(
            "The figures are for a fruit's views together, and `answer` is for one. "
            + ("Take the view whose defect leads most." if manifest.sound_class else "Average the views.")
        )
    if manifest.classes:
        limits.append("A fruit of a class that is not listed still gets one of those that are.")
    return ["## Limits", "\n".join(f"- {limit}" for limit in limits)]


def _port(role: str, port: Port, kind: str) -> list[str]:
    return [role, f"`{port.name}`", kind, " × ".join(map(str, port.axes)), port.meaning]


def _table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *rows])


def _code(body: str, example: str) -> str:
    return f"```python\nimport numpy as np\n{body}\n\n\nprint({example})\n```"


def _figure(figures: Figures, name: str) -> str:
    if (value := getattr(figures, name)) is None:
        return "–"
    interval = figures.confidence.get(name)
    return f"{value:.3g}" + (f" ({interval[0]:.3g} to {interval[1]:.3g})" if interval else "")


def _plain(text: str) -> str:
    """A user's words, which must not become Markdown or HTML."""
    return re.sub(r"([\\`*_~\[\]<>|&#])", r"\\\1", " ".join(text.split()))
