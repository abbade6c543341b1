from uuid import uuid4

import pytest
from django.core.exceptions import ObjectDoesNotExist
from django.forms import model_to_dict

from inspection.models import Job, Status
from inspection.plain_writes import insert, update
from inspection.prepared import refresh

HOSTILE = "100%s ' OR ''='"


@pytest.fixture
def fields(dataset):
    return {"dataset": dataset, "created_by": dataset.created_by, "kind": HOSTILE, "queue": "none"}


def test_an_inserted_row_is_the_one_that_django_writes(fields):
    usual = Job.objects.create(arguments={"sheet": HOSTILE}, **fields)
    ours = insert(Job(arguments={"sheet": HOSTILE}, signalled_at=usual.signalled_at, **fields))

    stored = Job.objects.get(pk=ours.pk)
    assert model_to_dict(stored) == model_to_dict(usual) | {"id": ours.pk}
    assert stored.created_at == ours.created_at


def test_an_update_reaches_only_its_row_and_only_as_provided(fields):
    row, other, claim = insert(Job(**fields)), insert(Job(**fields)), uuid4()

    assert update(row, {"kind": HOSTILE}, status=Status.RUNNING, claim=claim, log=[HOSTILE])
    assert not update(row, {"claim": uuid4()}, message="another's")
    assert update(row, {"claim": claim, "cancel_requested": False}, progress=0.5)

    refresh(row)
    assert (row.claim, row.log, row.progress, row.message) == (claim, [HOSTILE], 0.5, "")
    assert Job.objects.get(pk=other.pk).status == Status.QUEUED

    Job.objects.all().delete()
    assert not update(row, progress=1)
    with pytest.raises(ObjectDoesNotExist):
        refresh(row)
