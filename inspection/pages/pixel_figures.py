"""The pixel figures of a model that learned from regions, put into words for models/pixels.html."""

from typing import Any

from mlmodels.report import Report


def pixel_context(report: Report) -> dict[str, Any]:
    parts = {part: figures.pixels for part, figures in report.parts.items() if figures.pixels}
    if not parts:
        return {}
    rows = [
        ("Marked pixels", [f"{one.pixels:,}" for one in parts.values()]),
        ("Accuracy", [f"{one.accuracy:.1%}" for one in parts.values()]),
        ("Balanced accuracy", [f"{one.balanced_accuracy:.1%}" for one in parts.values()]),
    ]
    for name in sorted({name for one in parts.values() for name in one.by_class}):
        found = [one.by_class.get(name) for one in parts.values()]
        rows.append(
            (f"{name}: recall, IoU", [f"{one.recall:.1%}, {one.iou:.2f}" if one else "–" for one in found])
        )
    verdict, learners = report.findings.get("verdict"), report.findings.get("learners", {})
    return {
        "pixel_parts": list(parts),
        "pixel_rows": rows,
        "area_threshold": verdict and f"{verdict['area_threshold']:.1%}",
        "learners": ", ".join(f"{name} {share:.0%}" for name, share in learners.items()),
    }
