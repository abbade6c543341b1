"""Samples against views and modalities, to show which scans are missing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Case, Count, Q, QuerySet, When

from datasets.modality import MODALITIES, MODALITY_NAMES
from datasets.views import view_key
from inspection.models import Dataset, Observation, Sample
from inspection.services.remembered import Listing, remembered
from inspection.services.visibility import samples_of
from mlmodels.report import natural_order

MOST_COLUMNS = 72


@dataclass(frozen=True)
class Column:
    modality: str
    spellings: tuple[str, ...]  # of one view, such as 60 and 060deg; the commonest first

    @property
    def view(self) -> str:
        return self.spellings[0]

    @property
    def modality_name(self) -> str:
        return MODALITY_NAMES[self.modality]


@dataclass(frozen=True)
class Cell:
    column: Column
    observations: list[Observation]  # none where the view is missing, several where it was scanned again


@dataclass(frozen=True)
class Row:
    timepoint: str
    cells: list[Cell]

    @property
    def missing(self) -> list[Column]:
        return [cell.column for cell in self.cells if not cell.observations]


class ViewGrid:
    """A sample is complete if, at each timepoint when it was scanned, it has every view of the dataset."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._seen = Observation.objects.current().filter(
            dataset=dataset, sample__isnull=False, scan__isnull=False
        )
        self.columns, self.left_out = remembered(dataset.pk, "view columns", self._columns)

    def samples(self, *, incomplete: bool = False, search: str = "") -> Listing:
        found = self._incomplete() if incomplete else samples_of(self._dataset)
        found = found.filter(code__icontains=search) if search else found
        found = found.order_by("code") if self.columns else found.none()
        return Listing(self._dataset, found, indexed=not (incomplete or search))

    def rows_of(self, samples: Sequence[Sample]) -> list[tuple[Sample, list[Row]]]:
        """Each sample with one row for each of its timepoints, in one query."""
        found: dict[int | None, dict[str, list[Observation]]] = defaultdict(lambda: defaultdict(list))
        seen = Observation.objects.current().filter(sample__in=samples, scan__isnull=False)
        for one in seen.select_related("scan").defer("spectrum", "mask").order_by("pk"):
            found[one.sample_id][one.timepoint].append(one)
        return [
            (
                sample,
                [
                    self._row(at, found[sample.pk][at])
                    for at in sorted(found[sample.pk] or [""], key=natural_order)
                ],
            )
            for sample in samples
        ]

    def _row(self, timepoint: str, seen: Sequence[Observation]) -> Row:
        placed = defaultdict(list)
        for one in seen:
            assert one.scan is not None
            placed[one.scan.modality, view_key(one.view)].append(one)
        return Row(timepoint, [Cell(one, placed[one.modality, view_key(one.view)]) for one in self.columns])

    def _columns(self) -> tuple[list[Column], int]:
        """The commonest, in order, and how many more there are."""
        scans = self._dataset.scans
        usual, *others = scans.order_by("modality").values_list("modality", flat=True).distinct() or ["cube"]
        counts = {one: Count("scan", filter=Q(scan__in=scans.filter(modality=one))) for one in others}
        counted = []
        by_view: Any = self._seen.values("view").annotate(all=Count("*"), **counts)  # quicker than a join
        for found in by_view:
            found[usual] = found["all"] - sum(found[one] for one in others)
            counted += [(-found[one], found["view"], one) for one in (usual, *others) if found[one]]
        spellings = defaultdict(list)
        for _, view, modality in sorted(counted):
            spellings[modality, view_key(view)].append(view)
        kept = sorted(list(spellings)[:MOST_COLUMNS], key=lambda key: (MODALITIES.index(key[0]), key[1]))
        return [Column(key[0], tuple(spellings[key])) for key in kept], len(spellings) - len(kept)

    def count_incomplete(self) -> int:
        return remembered(self._dataset.pk, "incomplete", self._count_incomplete) if self.columns else 0

    def _count_incomplete(self) -> int:
        seen = self._seen.filter(view__isnull=False)  # always so, and picks the index without table rows
        unscanned = len(self.samples()) - seen.values("sample").distinct().count()
        return unscanned + self._with_gaps().count()

    def _with_gaps(self) -> QuerySet[Sample]:
        if len(self.columns) < 2:
            return Sample.objects.none()
        column = Case(
            *(
                When(scan__modality=one.modality, view__in=one.spellings, then=index)
                for index, one in enumerate(self.columns)
            )
        )
        filled = self._seen.values("sample", "timepoint").annotate(filled=Count(column, distinct=True))
        return Sample.objects.filter(pk__in=filled.filter(filled__lt=len(self.columns)).values("sample"))

    def _incomplete(self) -> QuerySet[Sample]:
        lacking = Q(pk__in=self._with_gaps()) | ~Q(pk__in=self._seen.values("sample"))
        return samples_of(self._dataset).filter(lacking)
