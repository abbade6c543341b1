"""The overview's plots, example fruit and warnings, all from one draw of the dataset's fruit."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from django.urls import reverse

from inspection.models import Attribute, Dataset, Observation
from inspection.pages.gallery import picture_address
from inspection.pages.spectra_chart import line_chart, scatter_chart
from inspection.services.overview.confounding import coincidences
from inspection.services.overview.draw import draw
from inspection.services.overview.spectra import OTHERS, UNLABELLED, Spectra, grouped, spectra_of

_EXAMPLES = 8
_SIZE = (560, 280)
_NEUTRAL = {UNLABELLED: 0, OTHERS: 7}


def plots_of(
    dataset: Dataset, attributes: Sequence[Attribute], shown: Attribute | None, preprocessing: str
) -> dict[str, Any]:
    drawn, total = draw(dataset, attributes)
    groups = grouped(drawn, shown)
    named = [name for name in groups if name not in _NEUTRAL]
    colours = {name: _NEUTRAL[name] if name in _NEUTRAL else named.index(name) + 1 for name in groups}
    plots: dict[str, Any] = {
        "warnings": list(coincidences(drawn, attributes)),
        "legend": list(colours.items()),
        "examples": [(name, own) for name, fruit in groups.items() if (own := _examples(dataset, fruit))],
        "usable": total,
    }
    if spectra := spectra_of([one.seen for one in drawn], preprocessing):
        names = {seen.pk: name for name, fruit in groups.items() for seen in fruit}
        own_names = [names[seen.pk] for seen in spectra.fruit]
        plots |= _means(spectra, own_names, colours) | _components(dataset, spectra, own_names, colours)
        plots |= {"plotted": len(spectra.fruit), "bands": str(spectra.bands)}
    return plots


def _page_of(dataset: Dataset, seen: Observation) -> str:
    return reverse("sample", args=[dataset.name, seen.sample_id])


def _examples(dataset: Dataset, fruit: Sequence[Observation]) -> list[tuple[str, str, str]]:
    pictured = {seen.sample_id: seen for seen in reversed(fruit) if seen.scan and seen.scan.overlay_id}
    return [
        (str(seen.sample), _page_of(dataset, seen), picture_address(dataset, seen))
        for seen in list(pictured.values())[::-1][:_EXAMPLES]
    ]


def _means(spectra: Spectra, names: Sequence[str], colours: Mapping[str, int]) -> dict[str, Any]:
    present = [name for name in reversed(list(colours)) if name in names]  # the unlabelled lie beneath
    members = [np.array([own == name for own in names]) for name in present]
    return {
        key: line_chart(
            spectra.bands,
            spectra.positions,
            np.array([values[own].mean(axis=0) for own in members]),
            [colours[name] for name in present],
            _SIZE,
        )
        for key, values in (("before", spectra.raw), ("after", spectra.treated))
    }


def _components(
    dataset: Dataset, spectra: Spectra, names: Sequence[str], colours: Mapping[str, int]
) -> dict[str, Any]:
    if (found := spectra.components()) is None:
        return {}
    scores, shares = found
    chart, places = scatter_chart(scores, (560, 420))
    points = [
        (_page_of(dataset, seen), f"{seen.sample}: {name}", colours[name], *place)
        for seen, name, place in zip(spectra.fruit, names, places, strict=True)
    ]
    titles = {"title": f"PC 1 ({shares[0]:.0%})", "side_title": f"PC 2 ({shares[1]:.0%})"}
    return {"components": chart | titles | {"points": points}}
