"""Walks every route at an address that its owner reaches, so that a new one cannot be left open."""

import json
import re
from contextlib import contextmanager, nullcontext
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client
from django.urls import resolve

from inspection.models import Dataset
from inspection.services import accounts
from tests.inspection import orchard, trays
from tests.inspection.lab import API, HOSTILE, NUMBER, Lab, routes
from tests.inspection.orchard import created

OPEN = {
    "/healthz",
    "/sign-in/",
    "/sign-out/",
    "/sign-in/<int:pk>/<token>/",
    "/sign-in/invitation/<token>/",
    "/set-password/<uidb64>/<token>/",
}
CLOSED = [route for route in routes() if route not in OPEN]
# Where a viewer's POST is not refused outright, and the tables that it may then change.
VIEWERS_MAY_POST = r"""(?x)
    / | /account/.* | (/api/v1)?/bin/empty/ | /api/v1/(datasets|uploads)/ | /api/v1/.*/captures/
    | /api/v1/models/<str:ref>/(predictions|runs)/ | /models/<ref>/(predict|run|evaluate)/
"""
VIEWERS_MAY_WRITE = {"prediction", "run", "job", "authtoken", "tokenterms"}
# Not its attribute, which a corrected model names as its target.
BERRIES_FRUIT = r"evil.{1,6}\$\^\$(?!brix)|evil[0-9]"
LIMITED_TOKENS_MAY = {  # and read predictions, but not the lab's, which is of a stored scan
    ("POST", "models/<str:ref>/predictions/"),
    ("POST", "models/<str:ref>/captures/"),
    ("POST", "uploads/"),
    *((method, "uploads/<uuid:pk>/") for method in ("GET", "PATCH", "DELETE")),
}


def signed_in(user):
    client = Client(raise_request_exception=False, headers={"Prefer": "wait=0"})
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


@contextmanager
def tables_written():
    tables = set()

    def note(execute, sql, *rest):
        result = execute(sql, *rest)
        if found := re.match(r'(?:INSERT.*? INTO|UPDATE|DELETE FROM) "[a-z]+_(\w+)"', sql):
            tables.add(found[1])
        return result

    with connection.execute_wrapper(note):
        yield tables


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def ask(client, method, url, body=None):
    """`written` is the tables that the request changed."""
    with tables_written() as written:
        if url.startswith(API) or method != "POST":
            response = client.generic(method, url, json.dumps(body) if body else "", "application/json")
        else:
            response = client.post(url, body or {})
        content = response.getvalue()
    return SimpleNamespace(
        status=response.status_code,
        text=re.sub(r"[A-Za-z0-9]{64}", "", content.decode(errors="replace")),  # less its CSRF token
        location=response.get("Location", ""),
        written=written - {"session"},
    )


def calls(lab, among=CLOSED, **ids):
    for route in among:
        for number, url in enumerate(lab.addresses(route, **ids)):
            view = resolve(url.partition("?")[0]).func
            methods = view.cls().allowed_methods if route.startswith(API) else ["GET", "POST"]
            for method in ["GET"] if number else [one for one in methods if one not in ("HEAD", "OPTIONS")]:
                yield route, method, url


def fitting_body(route, lab):
    """Valid where the body names the dataset, since only then is access decided."""
    training = {"dataset": "berries", "target": NUMBER, "name": "more"}
    if not route.startswith(API) and "<" in route:
        return training | {"method": "pls", "value": f"{HOSTILE}a", "code": "x", "description": "x"}
    return {
        f"{API}/models/": training | {"method": "pls"},
        f"{API}/comparisons/": training | {"candidates": ["pls", "svm"]},
        f"{API}/models/<str:ref>/evaluations/": {"dataset": "berries"},
        f"{API}/predictions/<int:pk>/corrections/": {"value": f"{HOSTILE}a"},
        f"{API}/models/<str:ref>/predictions/": {"scan": lab.ids["scans"], "explain": "none"},
    }.get(route)


def strangers_get_nothing(lab):
    client = Client()
    for route, method, url in calls(lab):
        got = ask(client, method, url)
        is_refused = got.status == 401 if route.startswith(API) else got.location.startswith("/sign-in/")
        if got.written or not is_refused:
            yield method, url, got.status
    for url in ("/sign-in/1/guess/", "/sign-in/invitation/guess/", "/set-password/MQ/guess/", "/healthz"):
        if "berries" in ask(client, "GET", url).text or "_auth_user_id" in client.session:
            yield "GET", url


def non_members_find_nothing(lab, eve):
    client = signed_in(eve)
    for route, method, url in calls(lab):
        if "<" not in route and (method == "GET" or not fitting_body(route, lab)):
            if method == "GET" and re.search(r"\bberries|evil", ask(client, method, url).text):
                yield method, url
            continue
        got = ask(client, method, url, fitting_body(route, lab) if method == "POST" else None)
        if got.written or "evil" in got.text or got.status not in (404, 405):
            yield method, url, got.status, got.written


def ids_do_not_cross_datasets(lab, eve, own_scan):
    client = signed_in(eve)
    nested = [route for route in CLOSED if re.search("datasets/<.*<", route) and "members/<" not in route]
    nested = [route for route in nested if "splits/<" not in route]  # each has its own `default`
    regions = [route for route in nested if "<int:region>" in route]
    for _, method, url in [
        *calls(lab, nested, datasets="pears"),
        *calls(lab, regions, datasets="pears", scans=own_scan),
    ]:
        if (got := ask(client, method, url)).status not in (404, 405) or got.written:
            yield method, url, got.status

    ids, pears = lab.ids, f"{API}/datasets/pears"
    scan, model = f"{pears}/scans/{own_scan}", f"{API}/models/sugar"
    upload, references = {"uploads": [ids["uploads"]]}, {"references": ids["references"]}
    takers = [f"{pears}/scans/", f"{pears}/batches/", f"{model}/predictions/"]
    for method, url, body in [
        *(("POST", url, body) for url in takers for body in (upload, references)),
        *(("POST", f"{pears}/{what}/", upload) for what in ("labels", "spectra", "models")),
        *(("POST", f"{url}/regions/", upload | {"attribute": "a"}) for url in (pears, scan)),
        *(
            ("POST", f"{model}/{what}/", {"dataset": "berries"})
            for what in ("runs", "evaluations", "corrections")
        ),
        ("POST", f"{pears}/references/", {"white_uploads": [ids["uploads"]]}),
        ("PATCH", f"{scan}/", references),
        ("POST", f"{model}/predictions/", {"scan": ids["scans"]}),
        (
            "POST",
            f"{scan}/observations/",
            {"polygon": [[1, 1], [9, 1], [9, 9]], "replaces": ids["observations"]},
        ),
        ("GET", f"/datasets/pears/scans/{own_scan}/view/heat/?model=defects", None),
    ]:
        if (got := ask(client, method, url, body)).status != 404 or got.written:
            yield method, url, body, got.status, got.written
    for url, body in [
        (f"/datasets/pears/scans/{own_scan}/discard/", {"fruit": ids["observations"]}),
        ("/models/sugar/predict/", {"scan": ids["scans"]}),
        ("/models/sugar/run/", {"dataset": "berries"}),
        ("/models/sugar/evaluate/", {"dataset": "berries"}),
        ("/models/sugar/correct/", {"dataset": "berries"}),
        (
            "/datasets/pears/gallery/",
            {"fruit": ids["observations"], "attribute": ids["attributes"], "value": "a"},
        ),
    ]:
        if (got := ask(client, "POST", url, body)).written or got.status >= 500 or "evil" in got.text:
            yield url, body, got.status, got.written


def a_model_shows_no_fruit_of_other_datasets(lab, api, owner, eve):
    """Ada, who belongs to both datasets, asks Eve's model about her own fruit."""
    membership = Dataset.objects.get(name="pears").memberships.create(user=owner, role="editor")
    fields = {"dataset": "berries", "target": NUMBER}
    made = {
        "predictions": created(orchard.post(api, "models/sugar/predictions", scan=lab.ids["scans"])),
        "runs": created(orchard.post(api, "models/sugar/runs", dataset="berries")),
        "evaluations": created(orchard.post(api, "models/sugar/evaluations", **fields)),
    }
    created(orchard.post(api, "models/sugar/corrections", **fields))
    erased = trays.uploaded(api, trays.contents(seed=8), samples=[f"evil{n}" for n in range(6)])
    orphan = created(orchard.post(api, "models/sugar/predictions", scan=erased["id"], explain="none"))
    assert (orphan["overlay"], orphan["results"][0]["heatmaps"]) == (None, [])
    api.delete(erased["url"])
    assert api.delete(api.get(f"{API}/bin/").json()["results"][0]["url"]).status_code == 204
    membership.delete()
    client, ids = signed_in(eve), {word: row["id"] for word, row in made.items()}
    if ask(client, "GET", orphan["url"]).status != 404:
        yield orphan["url"]
    for route in CLOSED:
        is_theirs = re.match(f"({API})?/({'|'.join(made)})/<", route)
        if is_theirs or re.fullmatch(r".*(datasets|models)/<[\w:]+>[^<]*", route):
            for ref in ("sugar@1", "sugar@2") if "ref>" in route else ["sugar"]:
                url = lab.addresses(route, datasets="pears", models=ref, **ids)[0]
                got = ask(client, "GET", url)
                shows_fruit = re.search(BERRIES_FRUIT, got.text)
                if shows_fruit or got.status >= 500 or (is_theirs and got.status not in (404, 405)):
                    yield url, got.status


def viewers_change_nothing(lab):
    client, read = signed_in(User.objects.get(username="bo")), None
    for route, method, url in calls(lab):
        got = ask(client, method, url, fitting_body(route, lab) if method == "POST" else None)
        read = got if method == "GET" else read
        if method == "GET":
            is_hidden = re.search("(bin|uploads)/<", route)
            statuses = (
                (404, 405) if is_hidden else (200, 405) if route.startswith(API) else (200, 302, 403, 405)
            )
            is_right = got.status in statuses and not got.written
        elif method == "POST" and re.fullmatch(VIEWERS_MAY_POST, route):
            is_right = got.status in (200, 201, 202, 302, 400) and got.written <= VIEWERS_MAY_WRITE
        else:  # a page with no form answers a POST as it does a GET
            is_right = (
                got.status in (403, 404, 405) or (got == read and not route.startswith(API))
            ) and not got.written
        if not is_right:
            yield method, url, got.status, got.written


def limited_tokens_only_predict(lab, owner):
    token = accounts.create_token(user=owner, only_predicts=True)
    client = Client(headers={"Authorization": f"Bearer {token}"})
    for route, method, url in calls(lab):
        with undone():
            got = ask(client, method, url)
        if (method, route.removeprefix(f"{API}/")) in LIMITED_TOKENS_MAY:
            is_right = got.status in (200, 204, 400)
        else:
            is_right = not got.written and (
                "token_limited" in got.text or got.location.startswith("/sign-in/")
            )
        if not is_right:
            yield method, url, got.status


def the_owner_reaches_everything(lab, owner):
    """Else the refusals above would prove nothing. Erasing cannot be undone, so it comes last."""
    client, reached = signed_in(owner), set()
    erasing = {(f"{API}/bin/<int:pk>/", "DELETE"): 1, (f"{API}/bin/empty/", "POST"): 2}
    for route, method, url in sorted(calls(lab), key=lambda call: erasing.get(call[:2], 0)):
        with nullcontext() if (route, method) in erasing else undone():
            got = ask(client, method, url)
        if got.status in ((200, 302) if method == "GET" else (200, 201, 202, 204, 302, 400, 409)):
            reached.add(route)
        elif got.status != 405:
            yield method, url, got.status
    yield from set(CLOSED) - reached


@pytest.mark.timeout(600)
def test_everyone_gets_only_what_they_may(api, api_of, user, dataset):
    """One test, since the rows take longer to build than all the walks do."""
    lab, eve = Lab(api, user), User.objects.create_user("eve")
    own = api_of(eve)
    created(orchard.post(own, "datasets", name="pears"))
    labels = []
    for seed in (5, 6, 7):
        fruit = {f"P{seed}-{one.position}": round(float(one.brix), 1) for one in trays.tray(seed).fruit}
        scan = created(
            trays.post(own, trays.contents(seed=seed), f"{API}/datasets/pears/scans/", samples=[*fruit])
        )
        labels += [{"sample": code, "attribute": "Brix", "value": brix} for code, brix in fruit.items()]
    created(orchard.post(own, "datasets/pears/labels", labels=labels))
    orchard.trained(own, dataset="pears")

    walks = [
        strangers_get_nothing(lab),
        non_members_find_nothing(lab, eve),
        ids_do_not_cross_datasets(lab, eve, scan["id"]),
        a_model_shows_no_fruit_of_other_datasets(lab, api, user, eve),
        viewers_change_nothing(lab),
        limited_tokens_only_predict(lab, user),
        the_owner_reaches_everything(lab, user),
    ]
    faults = [f"{walk.__name__}: {fault}" for walk in walks for fault in walk]
    assert not faults, "\n".join(faults)
