from django.test import Client
from django.utils import timezone
from knox.models import AuthToken
from rest_framework.test import APIClient

from inspection.models import Prediction
from inspection.services.accounts import set_password_path
from inspection.services.retention import forget_old_inputs
from tests.inspection.orchard import spectra_table, stock, trained
from tests.inspection.trays import post, uploaded


def test_a_link_sets_a_password_once(client, user):
    link = set_password_path(user)
    form = client.get(link)["Location"]
    client.post(form, {"new_password1": "a-new-orchard", "new_password2": "a-new-orchard"})
    user.refresh_from_db()
    assert user.check_password("a-new-orchard")
    assert not client.get(link, follow=True).context["validlink"]


def test_guessing_passwords_locks_the_account_for_a_while(client, user, settings):
    for _ in range(settings.AXES_FAILURE_LIMIT):
        client.post("/sign-in/", {"username": "ada", "password": "guess"})
    assert client.post("/sign-in/", {"username": "ada", "password": "strawberry-field"}).status_code == 429


def invited(pages, role="editor"):
    page = pages.post(
        "/datasets/berries/settings/invitations/", {"invite-invitee": "Bo", "invite-role": role}
    )
    return page.context["link"]


NEWCOMER = {"username": "bo", "password1": "a-new-orchard", "password2": "a-new-orchard"}


def test_an_invitation_makes_one_account_and_one_member(pages, dataset):
    link, stranger = invited(pages), Client()
    assert "invites you as editor" in stranger.get(link).text
    assert "username" in stranger.post(link, NEWCOMER | {"username": "ADA"}).context["form"].errors
    assert stranger.post(link, NEWCOMER, follow=True).context["can_edit"]
    assert Client().post(link, NEWCOMER | {"username": "cy"}).status_code == 404
    assert list(dataset.memberships.values_list("user__username", "role")) == [
        ("ada", "owner"),
        ("bo", "editor"),
    ]
    assert stranger.post("/datasets/berries/settings/invitations/").status_code == 403


def test_an_invitation_lowers_no_role_and_ends_with_its_time_or_its_makers_role(pages, dataset):
    pages.post(invited(pages, "viewer"))
    assert dataset.memberships.get().role == "owner"
    old = invited(pages)
    dataset.invitations.update(expires_at=timezone.now())
    orphaned = invited(pages)
    assert [Client().get(link).status_code for link in (old, orphaned)] == [404, 200]
    dataset.memberships.update(role="editor")
    assert Client().get(orphaned).status_code == 404


def new_token(pages, **form):
    token = pages.post("/account/", form).context["new_token"]
    return APIClient(headers={"Authorization": f"Bearer {token}"})


def test_a_token_is_named_expires_and_is_revoked(pages):
    brief, lasting = new_token(pages, name="Laptop", days=30), new_token(pages)
    assert "Laptop" in pages.get("/account/").text
    assert brief.get("/api/v1/datasets/").status_code == 200
    row = AuthToken.objects.get(terms__name="Laptop")
    assert round((row.expiry - timezone.now()).total_seconds() / 86400) == 30
    AuthToken.objects.filter(pk=row.pk).update(expiry=timezone.now())
    assert "expired" in brief.get("/api/v1/datasets/").json()["detail"]
    assert lasting.get("/api/v1/datasets/").status_code == 200
    pages.post("/account/", {"revoke": AuthToken.objects.get(expiry=None).token_key})
    assert lasting.get("/api/v1/datasets/").status_code == 401


def test_a_limited_token_predicts_and_does_nothing_else(pages, api, settings):
    stock(api)
    training_job = trained(api)["job"]
    camera = new_token(pages, only_predicts="on")
    table = spectra_table(40).encode()
    assert len(table) > 4096  # more than a stranger may send
    made = post(camera, {"new.csv": table}, to="/api/v1/models/sugar/predictions/").json()
    assert len(made["results"]) == 40
    assert [camera.get(made[key]).status_code for key in ("url", "job")] == [200, 200]
    scan, predictions = uploaded(api)["id"], "/api/v1/models/sugar/predictions/"
    closed = (
        "datasets",
        "datasets/berries/labels",
        "models/sugar/download",
        "models/sugar/predictions",
        "bin",
    )
    for response in (
        *(camera.get(f"/api/v1/{path}/") for path in closed),
        camera.get(training_job),
        camera.post(predictions, {"scan": scan}, format="json"),
        camera.post(predictions, {"scan": scan}),
        camera.delete("/api/v1/models/sugar/"),
        camera.post(f"{made['url']}corrections/", {"value": 9}, format="json"),
    ):
        assert (response.status_code, response.json()["code"]) == (403, "token_limited")
    assert camera.get(f"{made['url']}files/overlay.png").status_code == 404  # allowed, but a table has none
    Prediction.objects.update(scan=scan)  # as if its user had asked for it in the viewer
    assert [camera.get(made["url"] + path).status_code for path in ("", "files/overlay.png")] == [403, 403]
    of_stored = api.post(predictions, {"scan": scan, "keep_input": False}).json()["url"]
    Prediction.objects.update(scan=None)  # as erasing the scan does
    assert [camera.get(url).status_code for url in (made["url"], of_stored)] == [200, 403]
    settings.BRIXEL_KEEP_INPUTS_DAYS = 0
    forget_old_inputs()
    assert not Prediction.objects.filter(files__isnull=False)
    assert [camera.get(url).status_code for url in (made["url"], of_stored)] == [200, 403]
