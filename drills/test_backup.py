"""The machine is lost, and a backup that was made under load is all that is left."""

import re

import pytest
import requests

from drills.lab import Lab
from drills.site import ONE_MACHINE, SET_UPS, Site
from drills.test_server import uploading

PASSWORD = "strawberry-field"


def signs_in(site):
    with requests.Session() as browser:
        browser.trust_env = False
        token = re.search(
            r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(f"{site.url}/sign-in/").text
        )[1]
        form = {"username": "admin", "password": PASSWORD, "csrfmiddlewaretoken": token}
        return browser.post(f"{site.url}/sign-in/", form).url == f"{site.url}/"


@pytest.mark.quick(ONE_MACHINE)
def test_restore_on_the_other_set_up(lab, tmp_path, report):
    program = f"user = User.objects.get(username='admin'); user.set_password({PASSWORD!r}); user.save()"
    lab.site.brixel("shell", "-c", program)
    expected, before = lab.predict(), dict(lab.acknowledged)
    with uploading(lab):
        backed_up = lab.site.brixel("backup", tmp_path)
    lab.site.wait_until_idle()
    (other,) = set(SET_UPS) - {lab.site.set_up}
    with Site(other, QUIET_SECONDS=6) as site:
        site.brixel("restore", tmp_path)
        site.start()
        restored = Lab(site, lab.token)
        restored.number = lab.number
        restored.acknowledged = {url.replace(lab.site.url, site.url): files for url, files in before.items()}
        again = restored.post("models/defects/predictions/", lab.tray)["results"]
        for ours, theirs in zip(again, expected["results"], strict=True):
            assert ours["probabilities"] == pytest.approx(theirs["probabilities"], abs=1e-3)
        assert restored.get(f"predictions/{expected['id']}/")["created_at"] == expected["created_at"]
        assert signs_in(site)
        restored.upload()
        size = backed_up.partition(": ")[2]
        report(f"{size} On {other}: token, password and model work; {restored.what_survived()}")
