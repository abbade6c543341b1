import json

from brixel_client.watcher import Watcher
from drills.site import until
from inspection.models import IdempotentRequest, Prediction, Scan
from tests.client.lab import train_sugar, write_tray
from tests.inspection.trays import contents


def saved(path):
    return json.loads(path.read_text())


def test_a_capture_waits_for_its_last_byte_and_both_references(brixel, lab):
    train_sugar(brixel)
    (camera := lab / "camera").mkdir()
    watcher, files = Watcher(brixel, camera, model="sugar", settle=0), contents("a", 5)
    for name, content in files.items():
        for part in (content[: len(content) // 2], content):
            watcher.step()
            assert not Prediction.objects.exists()
            (camera / name).write_bytes(part if name.endswith(".raw") else content)
            if not name.endswith(".raw"):
                break
    watcher.step()
    assert len(saved(camera / "a.brixel.json")["prediction"]["results"]) == 6
    assert (camera / "a.brixel.png").read_bytes().startswith(b"\x89PNG")
    assert until(lambda: Prediction.objects.get().files is None, 20)  # it goes just after the answer


def test_a_restart_sends_nothing_twice_even_if_the_server_died_before_it_answered(brixel, lab):
    train_sugar(brixel)
    Watcher(brixel, lab / "new", "berries", "sugar", settle=0).run(once=True)
    first = saved(lab / "new/tray.brixel.json")
    (lab / "new/tray.brixel.json").unlink()
    IdempotentRequest.objects.update(outcome=None)
    Watcher(brixel, lab / "new", "berries", "sugar", settle=0).run(once=True)
    assert saved(lab / "new/tray.brixel.json")["prediction"]["url"] == first["prediction"]["url"]
    assert (Scan.objects.count(), Prediction.objects.count()) == (4, 1)
    assert Prediction.objects.get().scan_id == first["scan"]["id"]


def test_a_refused_capture_is_sent_again_when_its_references_come(brixel, lab):
    train_sugar(brixel)
    for path in (lab / "new").glob("*REF*"):
        path.unlink()
    Watcher(brixel, lab / "new", model="sugar", settle=0, patience=0).run(once=True)
    assert saved(lab / "new/tray.brixel.json")["error"]["code"] == "wrong_units"
    write_tray(lab / "new", "tray", 9)
    Watcher(brixel, lab / "new", model="sugar", settle=0).run(once=True)
    assert "error" not in saved(lab / "new/tray.brixel.json")


def test_a_new_days_white_redoes_no_old_scan(brixel, lab):
    train_sugar(brixel)
    Watcher(brixel, lab / "new", model="sugar", settle=0).run(once=True)
    (lab / "new/WHITEREF_tray.raw").write_bytes(contents("tray", 4)["WHITEREF_tray.raw"])
    Watcher(brixel, lab / "new", model="sugar", settle=0).run(once=True)
    assert Prediction.objects.count() == 1
