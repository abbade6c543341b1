"""Walks every route, so that a new one cannot be left open by mistake."""

import re
import uuid

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import URLResolver, get_resolver

from inspection.models import Dataset, Job
from tests.inspection.sheets import imported
from tests.inspection.trays import contents, labelled_trays, post, uploaded

OPEN = ("/healthz", "/sign-in/", "/sign-out/", "/set-password/")
FOR_ANY_USER = r"/(account/.*|(api/v1/)?bin/(empty/)?|api/v1/(datasets|models|comparisons|methods|uploads|schema|docs)/)?"
METHODS = ("GET", "POST", "PATCH", "PUT", "DELETE")


def routes(patterns=None, prefix="/"):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(entry.pattern)
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, route)
        elif not route.startswith(OPEN):
            yield route


def address(route, ids):
    route = re.sub(r"(\w+)/<int:pk>", lambda found: f"{found[1]}/{ids.get(found[1], 1)}", route)
    named = {"name": "berries", "ref": "m", "pk": str(uuid.UUID(int=1)), "file_name": "overlay.png"}
    return re.sub(r"<(?:\w+:)?(\w+)>", lambda found: named.get(found[1], "default"), route)


def test_without_signing_in_nothing_is_open(client, dataset):
    assert client.get("/healthz").status_code in (200, 503)
    for route in routes():
        for method in METHODS:
            response = client.generic(method, address(route, {}))
            if route.startswith("/api/"):
                assert (response.status_code, set(response.json())) == (401, {"code", "detail"}), route
            else:
                assert response["Location"].startswith("/sign-in/"), route


@pytest.fixture
def ids(api, dataset):
    """A dataset with one of everything, and their ids by the word before them in a route."""
    trays, sheet = labelled_trays(4)
    scan, *_ = [uploaded(api, files, samples=codes) for files, codes in trays]
    table = imported(api, sheet)
    api.post(
        "/api/v1/models/",
        {"name": "m", "dataset": "berries", "target": "brix", "method": "pls"},
        format="json",
    )
    prediction = post(api, contents(), to="/api/v1/models/m/predictions/").json()
    evaluation = api.post("/api/v1/models/m/evaluations/", {"dataset": "berries"}, format="json").json()
    return {
        "scans": scan["id"],
        "observations": scan["observations"][0]["id"],
        "imports": table["id"],
        "predictions": prediction["id"],
        "evaluations": evaluation.get("id", 1),
        "samples": dataset.samples.first().pk,
        "attributes": dataset.attributes.first().pk,
        "jobs": Job.objects.first().pk,
    }


def test_a_stranger_finds_nothing_and_a_viewer_changes_nothing(ids, dataset):
    eve, client = User.objects.create_user("eve"), Client()
    client.force_login(eve, "django.contrib.auth.backends.ModelBackend")
    guarded = [address(route, ids) for route in routes() if not re.fullmatch(FOR_ANY_USER, route)]
    for url in guarded:
        for method in METHODS:
            assert client.generic(method, url).status_code in (404, 405), (method, url)
    for listing in ("/", "/api/v1/datasets/", "/api/v1/models/"):
        assert not re.search(r"\bberries", client.get(listing).text)

    dataset.memberships.create(user=eve, role="viewer")
    assert client.get(f"/api/v1/predictions/{ids['predictions']}/files/overlay.png").status_code == 200
    for url in [
        url for url in guarded if url.startswith(("/datasets/", "/api/v1/datasets/", "/api/v1/scans/"))
    ]:
        assert client.get(url).status_code < 500, url
        for method in METHODS[1:] if url.startswith("/api/") else ["POST"]:
            status = client.generic(method, url).status_code
            assert status in (403, 404, 405) or (status == 200 and not url.startswith("/api/")), (method, url)
    assert Dataset.objects.get().scans.count() == 4
