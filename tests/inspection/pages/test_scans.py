from datetime import timedelta

from django.utils import timezone

from inspection.models import Job


def test_reading_shows_the_time_left_and_can_be_cancelled(client, dataset, user):
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    now = timezone.now()
    own = {"dataset": dataset, "created_by": user, "queue": "elsewhere"}  # where no worker takes them
    dataset.jobs.create(
        kind="ingest", status="done", started_at=now - timedelta(minutes=1), finished_at=now, **own
    )
    Job.objects.bulk_create(Job(kind=kind, **own) for kind in ["ingest"] * 3 + ["import_table"])
    page = client.get("/datasets/berries/scans/").text
    assert "Reading 3 scans" in page
    assert "about 3 min left" in page

    page = client.post("/datasets/berries/scans/stop/", follow=True).text
    assert "3 scans are kept" in page
    assert "Reading 3" not in page
    assert [job.kind for job in dataset.jobs.filter(status="queued")] == ["import_table"]
    dataset.jobs.all().delete()
