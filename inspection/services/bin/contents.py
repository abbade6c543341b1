"""Who sees which entries of the bin, and who may do what with them."""

from django.contrib.auth.models import User
from django.db.models import F, Q, QuerySet

from inspection.access import one_of, require
from inspection.models import Deletion, Membership, Role


def visible_deletions(user: User, role: Role = Role.EDITOR) -> QuerySet[Deletion]:
    """A deleted dataset is one entry, for its owners. What was in its bin shows again once it is back."""
    rows = Deletion.objects.filter(Q(dataset__deletion=None) | Q(dataset__deletion=F("pk")))
    if not user.is_superuser:
        mine = Membership.objects.filter(user=user)
        allowed = Q(dataset__in=mine.filter(role=Role.OWNER).values("dataset"))
        if role == Role.EDITOR:
            allowed |= ~Q(kind="dataset") & Q(dataset__in=mine.filter(role=role).values("dataset"))
        rows = rows.filter(allowed)
    return rows.select_related("dataset", "created_by")


def deletion_for(user: User, pk: int, role: Role = Role.EDITOR) -> Deletion:
    deletion = one_of(visible_deletions(user), pk)
    require(user, deletion.dataset, role)
    return deletion
