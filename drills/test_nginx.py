"""deploy/nginx.conf in real nginx, with TLS, on loopback."""

import hashlib
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests
from requests.adapters import HTTPAdapter

from drills.site import ONE_MACHINE, Site, until
from tests.inspection.servers import free_port, installed, wait_for_port
from tests.inspection.trays import contents

pytestmark = pytest.mark.quick

PASSWORD = "strawberry-field"
MB = 2**20


@contextmanager
def nginx(site):
    folder, port = site.folder, free_port()
    certify = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out fullchain.pem -subj /CN=brixel"
    command = [installed("openssl"), *certify.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    shipped = (Path(__file__).parents[1] / "deploy" / "nginx.conf").read_text()
    for theirs, ours in {
        "127.0.0.1:8000;": f"127.0.0.1:{site.port};",
        "listen 80;": f"listen 127.0.0.1:{free_port()};",
        "listen 443 ": f"listen 127.0.0.1:{port} ",
        "/etc/ssl/brixel": str(folder),
        "/var/log/nginx": str(folder),
    }.items():
        assert theirs in shipped
        shipped = shipped.replace(theirs, ours)
    spools = "".join(
        f"{kind}_temp_path spool;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    main = f"daemon off; pid nginx.pid; events {{}} http {{ access_log off; {spools} {shipped} }}"
    (folder / "nginx.conf").write_text(main)
    with subprocess.Popen(
        [installed("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "nginx.log"]
    ) as process:
        try:
            wait_for_port(port, process)
            yield f"https://127.0.0.1:{port}"
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def site():
    with Site(ONE_MACHINE, BEHIND_HTTPS_PROXY=True) as site, nginx(site) as site.outside:
        site.start()
        site.token = site.brixel("token", "admin")
        site.brixel("shell", "-c", f"user = User.objects.get(); user.set_password({PASSWORD!r}); user.save()")
        yield site


def visitor(site, address="127.0.0.1"):
    session, adapter = requests.Session(), HTTPAdapter()
    adapter.init_poolmanager(1, 4, source_address=(address, 0))
    session.mount("https://", adapter)
    session.trust_env, session.verify = False, str(site.folder / "fullchain.pem")
    return session


def sign_in(site, browser, password, **headers):
    page = browser.get(f"{site.outside}/sign-in/")
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
    form = {"username": "admin", "password": password, "csrfmiddlewaretoken": token}
    return browser.post(page.url, form, headers={"Origin": site.outside, **headers})


def test_upload_behind_nginx(site, report):
    script, api = visitor(site), f"{site.outside}/api/v1"
    script.headers.update({"Authorization": f"Bearer {site.token}", "Prefer": "wait=120"})
    script.post(f"{api}/datasets/", json={"name": "berries"})
    answer = script.post(
        f"{api}/datasets/berries/scans/", files=[("file", file) for file in contents().items()]
    )
    scan, request_id = answer.json(), answer.headers["X-Request-ID"]
    assert scan["url"] == answer.headers["Location"] == f"{api}/datasets/berries/scans/{scan['id']}/"
    assert script.get(scan["observations"][0]["mask"]).content.startswith(b"\x89PNG")
    assert f"request={request_id}" in (site.folder / "brixel.log").read_text()
    assert f"request={request_id} job={script.get(scan['job']).json()['id']}:" in site.log.read_text()

    upload, digest = (
        script.post(f"{api}/uploads/", json={"name": "a.raw", "size": 300 * MB}).json(),
        hashlib.sha256(),
    )

    def pieces():
        for number in range(300):
            if number == 100:  # nginx must already have passed the start on
                until(lambda: script.get(upload["url"]).json()["offset"] > 90 * MB)
            digest.update(piece := number.to_bytes(2) * (MB // 2))
            yield piece

    assert (
        script.patch(upload["url"], pieces(), headers={"Upload-Offset": "0"}).json()["sha256"]
        == digest.hexdigest()
    )
    megabytes = site.web_process().memory_info().rss / 1e6
    assert megabytes < 200
    report(
        f"300 MB streamed through, with the web process at {megabytes:.0f} MB; URLs and request ids are right"
    )


def test_sign_in_behind_nginx(site, report):
    guesser, colleague = visitor(site, "127.0.0.2"), visitor(site, "127.0.0.3")
    for number in range(8):
        last = sign_in(site, guesser, "wrong", **{"X-Forwarded-For": f"127.0.1.{number}"})
    assert (last.status_code, "Retry-After" in last.headers) == (429, True)
    assert sign_in(site, colleague, PASSWORD, Origin="https://127.0.0.1:1").status_code == 403
    home = sign_in(site, colleague, PASSWORD)
    assert (home.url, "Strict-Transport-Security" in home.headers) == (f"{site.outside}/", True)
    flags = {one.name: (one.secure, one.has_nonstandard_attr("HttpOnly")) for one in colleague.cookies}
    assert flags == {"csrftoken": (True, True), "sessionid": (True, True)}

    secret = site.brixel("password", "admin").split("/")[-3:-1]
    assert colleague.get(f"{site.outside}/set-password/{'/'.join(secret)}/").ok
    assert secret[1] not in site.log.read_text() + (site.folder / "brixel.log").read_text()
    report("guesses locked one address alone; another origin was refused; no log holds a one-time link")


def test_stop_the_server_behind_nginx(site, report):
    site.stop()
    away = visitor(site).get(f"{site.outside}/api/v1/datasets/")
    assert (away.status_code, away.json()["code"], away.headers["Retry-After"]) == (503, "server_down", "5")
    report("nginx answered 503 in JSON, with Retry-After")
