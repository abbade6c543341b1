"""Creating datasets, and changing their settings and members."""

from uuid import uuid4

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from datasets.scan_settings import ScanSettings
from inspection.errors import Conflict
from inspection.models import Dataset, Role
from inspection.services.accounts import user_named
from inspection.validation import validated


def create_dataset(*, name: str, user: User, description: str = "", scan_settings: object = None) -> Dataset:
    cleaned = _clean_settings(scan_settings or {})
    try:
        with transaction.atomic():
            dataset = Dataset.objects.create(
                name=name, description=description, scan_settings=cleaned, created_by=user
            )
            dataset.memberships.create(user=user, role=Role.OWNER)
    except IntegrityError:
        raise Conflict(
            "name_taken", f"There is already a dataset named {name!r}. Choose another name."
        ) from None
    return dataset


def change_dataset(
    *, dataset: Dataset, description: str | None = None, scan_settings: dict[str, object] | None = None
) -> Dataset:
    """Unnamed settings stay, and null restores a default. Scans keep theirs until segmented again."""
    if description is not None:
        dataset.description = description
    if scan_settings is not None:
        merged = dataset.scan_settings | scan_settings
        dataset.scan_settings = _clean_settings(
            {key: value for key, value in merged.items() if value is not None}
        )
    dataset.save(update_fields=["description", "scan_settings"])
    return dataset


@transaction.atomic
def set_role(*, dataset: Dataset, username: str, role: str | None) -> None:
    """No role removes the member."""
    member = user_named(username)
    lock(dataset)
    dataset.memberships.filter(user=member).delete()
    if role:
        dataset.memberships.create(user=member, role=role)
    if not dataset.memberships.filter(role=Role.OWNER).exists():
        raise Conflict("last_owner", f"{username} is the only owner of {dataset}. Name another owner first.")


def lock(dataset: Dataset) -> None:
    """Until this transaction ends, no other changes the dataset's scans, samples or splits.

    The new revision also outdates what is remembered of them (see `remembered`).
    """
    Dataset.everything.filter(pk=dataset.pk).update(revision=uuid4())


def _clean_settings(scan_settings: object) -> dict[str, object]:
    return validated(ScanSettings, scan_settings, "scan_settings").model_dump(
        mode="json", exclude_defaults=True
    )
