"""Puts one fruit's pictures in order, pairs them by view, and says what is missing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from datasets.fruit import Fruit
from datasets.fruit_views import require_few_enough
from datasets.modality import MODALITY_NAMES, Modality
from datasets.problems import Check, InputError
from datasets.scans import Scan
from datasets.views import ordered_views, view_key
from mlmodels.accepts import Accepts
from mlmodels.cases import Case
from mlmodels.views.framing import Square, square_of

Squares = list[list[Square | None]]  # view, modality


@dataclass(frozen=True, eq=False)
class Shot:
    scan: Scan
    fruit: Fruit
    view: str


@dataclass(frozen=True, eq=False)
class Lineup:
    shots: Sequence[Shot]
    places: list[list[int | None]]  # view, modality: into `shots`

    @classmethod
    def of(cls, shots: Sequence[Shot], modalities: Sequence[Modality], *, paired: bool) -> "Lineup":
        """With `paired`, a view that lacks one modality is left out whole."""
        require_few_enough(len(shots))
        require_modalities([shot.scan for shot in shots], modalities)
        views: dict[tuple[object, int], list[int | None]] = {}
        for column, modality in enumerate(modalities):
            own = [index for index, shot in enumerate(shots) if shot.scan.modality == modality]
            repeats = Counter[object]()
            for index in sorted(own, key=lambda index: view_key(shots[index].scan.name)):
                key = view_key(shots[index].view)
                views.setdefault((key, repeats[key]), [None] * len(modalities))[column] = index
                repeats[key] += 1
        places = [views[key] for key in sorted(views) if not (paired and None in views[key])]
        if not places:
            raise InputError(
                "unpaired_views",
                "Image fusion lays each photo over the X-ray of the same view, but no view has both. Give "
                "the two pictures of a pair the same view, or train with feature fusion.",
            )
        return cls(shots, places)

    def used(self) -> Iterator[tuple[int, int, Shot]]:
        """Each picture that is read, after its place among the views and among the modalities."""
        for column in range(len(self.places[0])):
            for row, pair in enumerate(self.places):
                if (index := pair[column]) is not None:
                    yield row, column, self.shots[index]

    def names(self) -> list[str]:
        """A distinct one for each view."""
        views = [next(self.shots[index].view for index in pair if index is not None) for pair in self.places]
        return [
            view if view and views.count(view) == 1 else f"{view or 'view'} {number}"
            for number, view in enumerate(views, 1)
        ]

    def squares(self, side: int) -> Squares:
        squares: Squares = [[None] * len(pair) for pair in self.places]
        for row, column, shot in self.used():
            squares[row][column] = square_of(shot.scan, shot.fruit, side)
        return squares

    def missing(self, accepts: Accepts) -> list[dict[str, str | None]]:
        """The model's usual views that are not here. A view is null where the names do not say which."""
        missing: list[dict[str, str | None]] = []
        usual = Counter(map(view_key, accepts.views))
        for modality in accepts.modalities:
            given = Counter(view_key(shot.view) for *_, shot in self.used() if shot.scan.modality == modality)
            if given - usual:
                names = [""] * (usual.total() - given.total())
            else:
                spelled = {view_key(view): view for view in accepts.views}
                names = [spelled[key] for key in (usual - given).elements()]
            missing += [{"view": name or None, "modality": modality} for name in names]
        return missing

    def warnings(self, accepts: Accepts) -> list[Check]:
        warnings, used = [], [shot for *_, shot in self.used()]
        if missing := self.missing(accepts):
            named = [
                f"the {MODALITY_NAMES[str(one['modality'])]} of view {one['view']}"
                if one["view"]
                else f"one {MODALITY_NAMES[str(one['modality'])]}"
                for one in missing
            ]
            detail = (
                f"The answer rests on {len(used)} of the usual {len(used) + len(missing)} pictures, without "
                f"{_some(named)}. A defect that shows only there is missed."
            )
            warnings.append(Check("missing_view", detail))
        if unused := [shot.scan.name for shot in self.shots if shot not in used]:
            detail = f"The model takes {accepts}, and so had no use for {_some(unused)}."
            warnings.append(Check("unused_view", detail))
        return warnings


def usual_views(cases: Sequence[Case], modalities: Sequence[Modality]) -> list[str]:
    """The commonest set of views, in order. Where that is one view, any will do, and it has no name."""
    sets = Counter(
        tuple(sorted(view_key(seen.view) for seen in case.observations if seen.modality == modality))
        for case in cases
        for modality in modalities
    )
    del sets[()]
    keys = max(sets, key=lambda keys: (sets[keys], len(keys)))
    names = ordered_views({seen.view for case in cases for seen in case.observations})
    spelled = {view_key(name): name for name in names}
    return [spelled[key] for key in keys] if len(keys) > 1 else [""]


def require_modalities(scans: Sequence[Scan], modalities: Sequence[Modality]) -> None:
    given = {scan.modality for scan in scans}
    for lacking in (name for name in modalities if name not in given):
        kinds = " and ".join(sorted(MODALITY_NAMES[name] for name in given))
        raise InputError(
            "missing_modality",
            f"This model needs at least one {MODALITY_NAMES[lacking]}, but got only {kinds} data: "
            f"{_some([scan.name for scan in scans])}. Send one, or give its modality as {lacking}.",
        )


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")
