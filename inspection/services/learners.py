"""Which of a dataset's observations some methods can learn from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from datasets.problems import Check, InputError
from inspection.models import Attribute, Label, Observation
from inspection.services import truth
from mlmodels.registry import Method, Options, method_named

_NAMES = {"cube": "cubes or spectra", "rgb": "colour photos", "xray": "X-rays"}


@dataclass(frozen=True)
class Learner:
    method: Method
    options: Options

    @classmethod
    def named(cls, method: str, options: Mapping[str, Any]) -> "Learner":
        chosen = method_named(method)
        return cls(chosen, chosen.parse_options(options))

    @property
    def takes(self) -> str:
        return self.method.takes_with(self.options)

    @property
    def modalities(self) -> tuple[str, ...]:
        return ("cube",) if self.takes == "spectra" else self.method.modalities


def settled(learners: Sequence[Learner], target: Attribute) -> list[Learner]:
    """A method that can do either learns from regions if there is nothing else, or if its rivals do."""
    marked = target.regions.current().exists()
    if not marked and (needy := next((one for one in learners if one.takes == "pixels"), None)):
        raise InputError(
            "needs_regions",
            f"{needy.method.name} learns from regions, and none are marked for {target}. Draw some on a "
            "scan's page or upload masks, or choose a method that learns from fruit labels.",
        )
    from_regions = marked and (
        any(one.takes == "pixels" for one in learners)
        or not Label.objects.filter(attribute=target).current().exists()
    )
    choice = {"learn_from": "regions" if from_regions else "labels"}
    return [
        Learner(one.method, one.options.model_copy(update=choice))
        if getattr(one.options, "learn_from", None) == "auto"
        else one
        for one in learners
    ]


def usable_observations(
    target: Attribute, learners: Sequence[Learner], modality: str | None = None
) -> tuple[QuerySet[Observation], list[Check]]:
    """With the reasons why others are left out. `modality` is the one that a finished model accepts."""
    dataset = target.dataset
    observations, left_out = truth.trainable_observations(dataset), []
    if unnamed := dataset.observations.current().filter(sample__isnull=True).count():
        left_out.append(Check("unnamed", f"{unnamed:,} left out that have no code."))
    wanted = _modalities(target, observations, learners, modality)
    unfit = [(~_of(wanted), "other_modality", f"are not {' or '.join(_NAMES[name] for name in wanted)}")]
    if any(one.takes != "spectra" for one in learners):
        if observations.exists() and not observations.filter(scan__isnull=False).exists():
            raise InputError(
                "needs_cubes",
                f"This method looks at pixels, and {dataset} has only spectra. Try one such as auto.",
            )
        unfit.append((Q(scan__isnull=True), "no_pixels", "are rows of a table, with no pixels"))
    if wanted == ["cube"] and observations.filter(_of(wanted), calibration__units="reflectance").exists():
        unfit.append((Q(calibration__units="counts"), "raw_counts", "have no usable references"))
    for condition, code, reason in unfit:
        if count := observations.filter(condition).count():
            left_out.append(Check(code, f"{count:,} left out that {reason}."))
            observations = observations.exclude(condition)
    return observations, left_out


def _modalities(
    target: Attribute, observations: QuerySet[Observation], learners: Sequence[Learner], only: str | None
) -> list[str]:
    first, mixes = learners[0], all(one.takes == "views" for one in learners)
    shared = [name for name in first.modalities if all(name in one.modalities for one in learners)]
    if not shared:
        raise InputError(
            "different_inputs",
            "Some of these methods take cubes and others photos. Compare each kind on its own.",
        )
    shared = [only] if only and not mixes else shared
    present = [name for name in shared if observations.filter(_of([name])).exists()]
    if not present and observations.exists():
        raise InputError(
            "wrong_modality",
            f"{first.method.name} takes {' or '.join(_NAMES[name] for name in shared)}, and "
            f"{target.dataset} has none. Choose a method that fits its scans.",
        )
    if mixes or not present:
        return shared
    marked = [name for name in present if target.regions.current().filter(scan__modality=name).exists()]
    return (marked if marked and any(one.takes == "pixels" for one in learners) else present)[:1]


def _of(modalities: Sequence[str]) -> Q:
    scanned = Q(scan__modality__in=modalities)
    return scanned | Q(scan__isnull=True) if "cube" in modalities else scanned
