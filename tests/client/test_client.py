import hashlib

import pytest

from brixel_client import BrixelError, Client, Unreachable, sending, write_csv
from brixel_client.files import File
from drills.site import until
from inspection.models import Prediction, Scan, Upload
from tests.client.lab import train_sugar


def test_a_folder_sent_twice_is_stored_once(brixel):
    first = brixel.upload_folder("berries", "trays", samples="auto")
    again = brixel.upload_folder("berries", "trays", samples="auto")
    assert [scan["id"] for scan in first] == [scan["id"] for scan in again]
    assert [(scan["units"], len(scan["observations"])) for scan in first] == [("reflectance", 6)] * 3
    assert len(list(brixel.list("datasets/berries/samples/"))) == 18


def test_one_bad_capture_stops_no_other_and_is_named_with_the_servers_message(brixel, lab):
    (lab / "trays/tray2/tray2.raw").unlink()
    with pytest.raises(
        BrixelError, match=r"1 of 3 were refused.\s+trays/tray2/tray2: .*tray2\.hdr"
    ) as raised:
        brixel.upload_folder("berries", "trays")
    assert raised.value.code == "missing_data_file"
    assert Scan.objects.count() == 2


def test_a_large_file_goes_on_where_it_broke_off_and_leaves_no_second_copy(brixel, lab, monkeypatch):
    monkeypatch.setattr(sending, "LARGE", 250_000)
    monkeypatch.setattr(sending, "PIECE", 300_000)
    brixel.dataset("berries")
    files, sent = {"file": [File.at(path) for path in sorted((lab / "new").iterdir())]}, []

    def interrupt(count):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sending.Sending(brixel.connection, files).post("datasets/berries/scans/", {}, interrupt)
    [begun] = Upload.objects.all()
    again = sending.Sending(brixel.connection, files)
    again.post("datasets/berries/scans/", {}, sent.append)
    assert sent[0] == 600_000
    assert sum(sent) == sum(file.size for file in files["file"])
    begun.refresh_from_db()
    assert begun.file_id == hashlib.sha256((lab / "new/tray.raw").read_bytes()).hexdigest()
    again.forget()
    assert not Upload.objects.exists()
    assert Scan.objects.get().files.entries.filter(file=begun.file_id).exists()


def test_results_are_numbers_and_a_refusal_is_the_servers_own(brixel):
    model = train_sugar(brixel)
    tested = [row for row in brixel.results("sugar") if row["side"] == "test"]
    errors = [(row["answer"] - row["label"]) ** 2 for row in tested]
    assert (sum(errors) / len(errors)) ** 0.5 == pytest.approx(model["metrics"]["test"]["rmse"])
    with pytest.raises(BrixelError, match="no labels named 'acid'") as raised:
        brixel.train("acid", "berries", "acid")
    assert (raised.value.code, raised.value.status) == ("unknown_target", 400)
    assert len(brixel.predict("sugar", "new/tray.raw", keep_input=False).rows()) == 6
    assert until(lambda: Prediction.objects.get().files is None, 20)  # it goes just after the answer


def test_a_server_that_stays_away_is_said_to_be_so(lab, unused_port):
    with pytest.raises(Unreachable, match="cannot be reached"):
        Client(f"http://127.0.0.1:{unused_port}", "token", retries=1).get("methods/")


def test_a_code_stays_text_in_a_spreadsheet(tmp_path):
    write_csv([{"sample": "=1+1", "value": -2.5}], tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == "sample,value\n'=1+1,-2.5\n"
