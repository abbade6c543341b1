"""Who may see and change what. A stranger is told that a thing does not exist."""

from typing import NamedTuple, TypeVar, cast

from django.contrib.auth.models import User
from django.db.models import F, Q, QuerySet
from django.db.models import Model as Row
from django.http import HttpRequest

from inspection.errors import Forbidden, NotFound
from inspection.models import Dataset, Job, Model, Prediction, Role
from inspection.prepared import Prepared

AnyRow = TypeVar("AnyRow", bound=Row)


class _Asker(NamedTuple):
    """Stands for a user in a prepared query."""

    pk: int
    is_superuser: bool


def user_of(request: HttpRequest) -> User:
    """Every view but sign-in is closed to strangers before it runs."""
    return cast(User, request.user)


def visible_datasets(user: User | _Asker) -> QuerySet[Dataset]:
    return Dataset.objects.all() if user.is_superuser else Dataset.objects.filter(memberships__user=user.pk)


def may(user: User, dataset: Dataset, role: Role) -> bool:
    enough = Role.values[Role.values.index(role) :]
    return user.is_superuser or dataset.memberships.filter(user=user, role__in=enough).exists()


def require(user: User, dataset: Dataset, role: Role) -> None:
    if not may(user, dataset, role):
        raise Forbidden(
            "role_needed", f"This needs the {role} role in dataset {dataset}. Ask one of its owners."
        )


def dataset_for(user: User, name: str, role: Role = Role.VIEWER) -> Dataset:
    dataset = visible_datasets(user).filter(name=name).first()
    if dataset is None:
        raise NotFound(f"There is no dataset {name!r}, or you are not one of its members.")
    if role != Role.VIEWER:
        require(user, dataset, role)
    return dataset


def visible_models(user: User | _Asker) -> QuerySet[Model]:
    return Model.objects.filter(name__dataset__in=visible_datasets(user)).select_related(
        "name__dataset", "job", "training_set__split"
    )


def model_for(user: User, ref: str, role: Role = Role.VIEWER) -> Model:
    """`name@3`, or `name` for the live version (the newest, until one is live)."""
    name, at, version = ref.partition("@")
    model = None
    if not at:
        live = _live_version.first(user.pk, name, is_superuser=user.is_superuser)
        model = live or visible_models(user).filter(name__name=name).first()
    elif version.isdecimal() and len(version) < 9:
        model = _version.first(user.pk, name, int(version), is_superuser=user.is_superuser)
    if model is None:
        raise NotFound(f"There is no model {ref!r}, or you are not a member of its dataset.")
    if role != Role.VIEWER:
        require(user, model.name.dataset, role)
    return model


@Prepared
def _live_version(user: int, name: str, *, is_superuser: bool) -> QuerySet[Model]:
    return visible_models(_Asker(user, is_superuser)).filter(name__name=name, name__live=F("pk"))


@Prepared
def _version(user: int, name: str, version: int, *, is_superuser: bool) -> QuerySet[Model]:
    return visible_models(_Asker(user, is_superuser)).filter(name__name=name, version=version)


def visible_predictions(user: User | _Asker) -> QuerySet[Prediction]:
    """One of a stored scan shows that scan, so it takes a member of the scan's dataset too."""
    mine = visible_datasets(user)
    return Prediction.objects.filter(Q(scan=None) | Q(scan__dataset__in=mine), job__dataset__in=mine)


def prediction_for(user: User, pk: int) -> Prediction:
    """Without its answer, for fetching its pictures."""
    if found := _prediction.first(user.pk, pk, is_superuser=user.is_superuser):
        return found
    raise _not_here(Prediction, pk)


@Prepared
def _prediction(user: int, pk: int, *, is_superuser: bool) -> QuerySet[Prediction]:
    return visible_predictions(_Asker(user, is_superuser)).filter(pk=pk).defer("answer")


def row_for(user: User, rows: QuerySet[AnyRow], pk: int, dataset_path: str = "dataset") -> AnyRow:
    """A row that is addressed by its id, and reaches its dataset through `dataset_path`."""
    return one_of(rows.filter(**{f"{dataset_path}__in": visible_datasets(user)}), pk)


def job_to_cancel(user: User, pk: int) -> Job:
    job = row_for(user, Job.objects.all(), pk)
    if job.created_by_id != user.pk:
        require(user, job.dataset, Role.EDITOR)
    return job


def one_of(rows: QuerySet[AnyRow], pk: int) -> AnyRow:
    row = rows.filter(pk=pk).first()
    if row is None:
        raise _not_here(rows.model, pk)
    return row


def _not_here(table: type[Row], pk: int) -> NotFound:
    return NotFound(f"There is no {table._meta.verbose_name} {pk} here, or it is not yours to see.")
