"""Samples, labels and spectra as a header and rows, written so that they import again unchanged."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, zip_longest

import numpy as np
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from datasets.problems import InputError
from datasets.tables.bands import UNKNOWN_BAND
from inspection.models import Attribute, BandSet, Dataset, Label, Observation, Sample, Scan
from inspection.models.label import LabelQuerySet
from inspection.services.attributes import classes_of
from inspection.services.verdicts import Value, verdicts_by_sample
from inspection.services.visibility import attributes_of

Sheet = tuple[Sequence[object], Iterable[Sequence[object]]]

_CHUNK = 5000


def _heading(attribute: Attribute, *, factor_applied: bool = False) -> str:
    odd_zero = (attribute.usual_low or 0) > 0 and Label.objects.filter(attribute=attribute, low=0).exists()
    return attribute.heading(factor_applied=factor_applied).written(
        ("0",) if odd_zero else classes_of(attribute)
    )


def _used(rows: QuerySet[Label] | QuerySet[Observation], *fields: str) -> list[str]:
    return [field for field in fields if rows.exclude(**{field: ""}).exists()]


def samples_sheet(dataset: Dataset, samples: QuerySet[Sample]) -> Sheet:
    """Means and votes: a row for each sample, or for each of its labelled views and timepoints."""
    attributes = list(attributes_of(dataset))
    narrowing = _used(Label.objects.filter(attribute__in=attributes).current(), "view", "timepoint")
    headings = [_heading(attribute, factor_applied=True) for attribute in attributes]

    def rows() -> Iterator[Sequence[object]]:
        remaining = samples.values_list("pk", "code", "excluded").iterator(_CHUNK)
        while chunk := list(islice(remaining, _CHUNK)):
            verdicts = verdicts_by_sample(
                Label.objects.filter(sample__in=[row[0] for row in chunk]), attributes
            )
            for pk, code, excluded in chunk:
                places: dict[tuple[str, ...], dict[int, Value | None]] = defaultdict(dict)
                for verdict in verdicts[pk]:
                    place = tuple(getattr(verdict, field) for field in narrowing)
                    places[place][verdict.attribute.pk] = verdict.value
                for place, values in sorted(places.items()) or [(("",) * len(narrowing), {})]:
                    yield [code, *place, *(values.get(attribute.pk) for attribute in attributes), excluded]

    return ["sample", *narrowing, *headings, "excluded [ignore]"], rows()


def labels_sheet(dataset: Dataset, labels: LabelQuerySet) -> Sheet:
    """Readings as typed. Several readings take several rows."""
    attributes = list(attributes_of(dataset).filter(pk__in=labels.values("attribute")))
    narrowing = _used(labels, "view", "timepoint", "judge")

    def rows() -> Iterator[Sequence[object]]:
        fields = ("sample__code", *narrowing)
        ordered = labels.order_by("sample", *narrowing).values_list(*fields, "attribute", "readings")
        for place, members in groupby(ordered.iterator(_CHUNK), lambda row: row[:-2]):
            sets = dict(row[-2:] for row in members)
            for values in zip_longest(*(sets.get(attribute.pk, ()) for attribute in attributes)):
                yield [*place, *values]

    return ["sample", *narrowing, *map(_heading, attributes)], rows()


def template_sheet(dataset: Dataset, samples: QuerySet[Sample]) -> Sheet:
    headings = [_heading(attribute) for attribute in attributes_of(dataset)] or ["Brix (%)"]
    return ["sample", *headings], (
        [code, *[None] * len(headings)] for code in samples.values_list("code", flat=True)
    )


def observations_sheet(observations: QuerySet[Observation]) -> Sheet:
    fields = ("id", "sample__code", "view", "timepoint", "scan", "source", "position", "excluded")
    sides = ("top", "left", "height", "width")
    rows = (
        [*row, *((box or {}).get(side) for side in sides)]
        for *row, box in observations.values_list(*fields, "box").iterator(_CHUNK)
    )
    return ["id", "sample", "view", "timepoint", "scan", "import", "position", "excluded", *sides], rows


def scans_sheet(scans: QuerySet[Scan]) -> Sheet:
    fields = ("id", "name", "modality", "view", "timepoint", "height", "width", "bands")
    listed = scans.annotate(fruit=Count("observations", filter=Q(observations__retired=False))).order_by("pk")
    rows = (
        [*row, "; ".join(check["code"] for check in checks)]
        for *row, checks in listed.values_list(*fields, "fruit", "job__status", "checks").iterator(_CHUNK)
    )
    return [*fields, "fruit", "status", "failed checks"], rows


def band_sets_of(observations: QuerySet[Observation]) -> list[BandSet]:
    return list(BandSet.objects.filter(Exists(observations.filter(band_set=OuterRef("pk")))).order_by("pk"))


def spectra_sheet(observations: QuerySet[Observation]) -> Sheet:
    band_sets = band_sets_of(observations)
    if len(band_sets) > 1:
        choices = "; ".join(f"band_set={bands.pk} ({bands})" for bands in band_sets[:20])
        raise InputError(
            "band_set_needed", f"These spectra differ in their bands. Export one kind at a time: {choices}."
        )
    bands: list[object] = []
    for band_set in band_sets:
        bands += band_set.wavelengths_nm or [f"{UNKNOWN_BAND} {at + 1}" for at in range(band_set.count)]
    if 0 < len(bands) < 3 or (bands and isinstance(bands[-1], float) and bands[-1] > 3000):
        bands = [f"{band} nm" if isinstance(band, float) else band for band in bands]  # not wavenumbers
    narrowing = _used(observations, "view", "timepoint")
    listed = observations.values_list("sample__code", *narrowing, "spectrum")
    rows = ([*row[:-1], *shortest(row[-1])] for row in listed.iterator(500))
    return ["sample", *narrowing, *bands], rows


def shortest(spectrum: bytes) -> list[float]:
    """The shortest decimals that give the same float32: 0.1, not 0.10000000149."""
    return list(map(float, np.frombuffer(spectrum, "<f4").astype(str)))
