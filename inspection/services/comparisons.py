"""Training several methods on one frozen training set, to be ranked once all have ended."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from datasets.problems import InputError
from inspection.access import visible_datasets
from inspection.models import Comparison, Dataset, Model, ModelName
from inspection.services import jobs
from inspection.services.learners import Learner
from inspection.services.training import add_version, freeze_for_training, name_for, wait_for_scans
from mlmodels.cases import TargetKind
from mlmodels.comparison import Ranking, Standing
from mlmodels.registry import method_named
from mlmodels.report_tables import Table

MOST_CANDIDATES = 20
_USUAL_SOURCE = ("learn_from", "labels")  # filled in by the server, and not worth a mention


@dataclass(frozen=True)
class Candidate:
    model: Model
    label: str
    rank: int | None = None
    standing: Standing | None = None


def visible_comparisons(user: User) -> QuerySet[Comparison]:
    kept = Comparison.objects.filter(Exists(Model.objects.filter(comparison=OuterRef("pk"))))
    return kept.filter(training_set__dataset__in=visible_datasets(user)).select_related(
        "job", "training_set__dataset", "training_set__split"
    )


def compare_methods(
    *,
    dataset: Dataset,
    target: str,
    candidates: Sequence[Mapping[str, Any]],
    split: object,
    user: User,
    name: str | None = None,
    target_kind: TargetKind | None = None,
) -> Comparison:
    """Each candidate has a `method` and `options`, and becomes a version of `name`."""
    if not 2 <= len(candidates) <= MOST_CANDIDATES:
        raise InputError(
            "bad_candidates", f"Compare 2 to {MOST_CANDIDATES} candidates, not {len(candidates)}."
        )
    asked = [Learner.named(candidate["method"], candidate["options"]) for candidate in candidates]
    wait_for_scans(dataset)
    with transaction.atomic():
        training_set, learners = freeze_for_training(
            dataset=dataset, target=target, target_kind=target_kind, learners=asked, split=split, user=user
        )
        job = jobs.enqueue(kind="compare", dataset=dataset, user=user)
        comparison = Comparison.objects.create(training_set=training_set, job=job, created_by=user)
        family = name_for(name or _free_name(comparison), training_set.attribute)
        for learner in learners:
            part = jobs.enqueue(kind="train", dataset=dataset, user=user)
            job.parts.add(part)
            add_version(
                name=family,
                training_set=training_set,
                method=learner.method.name,
                options=learner.options.model_dump(),
                job=part,
                comparison=comparison,
            )
    return comparison


def _free_name(comparison: Comparison) -> str:
    names = (f"comparison-{number}" for number in count(comparison.pk))
    return next(name for name in names if not ModelName.objects.filter(name__iexact=name).exists())


def candidates_of(comparison: Comparison) -> list[Candidate]:
    """Best first once they are ranked, and then those with no result."""
    models = list(
        comparison.candidates(manager="everything").select_related("name", "job").order_by("version")
    )
    labels = [label_of(model) for model in models]
    times = Counter(labels)
    standings = Ranking.model_validate(comparison.ranking).standings if comparison.ranking else []
    places = {standing.index: (rank, standing) for rank, standing in enumerate(standings, 1)}
    candidates = [
        Candidate(model, f"{label} @{model.version}" if times[label] > 1 else label, *places.get(index, ()))
        for index, (model, label) in enumerate(zip(models, labels, strict=True))
        if model.deletion_id is None
    ]
    return sorted(candidates, key=lambda candidate: candidate.rank or len(models) + 1)


def changed_options(model: Model) -> dict[str, str]:
    """Those that someone set: the preset if it is not the default, and whatever differs from the preset."""
    preset = model.options["preset"]
    usual = method_named(model.method).parse_options({"preset": preset}).model_dump(mode="json")
    given = {name: model.options.get(name, value) for name, value in usual.items()}  # PostgreSQL sorts keys
    return {
        name: value if isinstance(value, str) else json.dumps(value).removesuffix(".0")
        for name, value in given.items()
        if value != (usual | {"preset": "default"}).get(name)
    }


def label_of(model: Model) -> str:
    changed = ", ".join(
        f"{name} {value}" for name, value in changed_options(model).items() if (name, value) != _USUAL_SOURCE
    )
    return f"{model.method} ({changed})" if changed else model.method


def ranking_table(comparison: Comparison) -> Table:
    ranking, rows = Ranking.model_validate(comparison.ranking), []
    network = ["backbone", "fusion", "parameters", "flops"] * any(one.backbone for one in ranking.standings)
    for candidate in candidates_of(comparison):
        model, row = candidate.model, list[object]()
        if standing := candidate.standing:
            validation = model.manifest["metrics"]["validation"]
            row += [
                ranking.samples,
                standing.score,
                *validation["confidence"].get(ranking.figure, (None, None)),
            ]
            row += [validation["guess"][ranking.figure], standing.behind, *standing.behind_interval]
            row += [standing.fit_seconds, standing.predict_seconds, standing.size_bytes]
            row += [getattr(standing, name) for name in network]
        rows.append(
            [candidate.label, candidate.rank, model.ref, model.job.error_detail or model.job.status, *row]
        )
    header = [
        *(
            "candidate",
            "rank",
            "model",
            "status",
            "fruit",
            f"validation {ranking.figure}",
            "95% low",
            "95% high",
        ),
        *("by guessing", "behind the best", "behind, 95% low", "behind, 95% high"),
        *("seconds to train", "seconds a case", "bytes", *network),
    ]
    return Table(header, rows)
