import zipfile

import pytest

from datasets import limits
from datasets.archives import unpack_zip
from datasets.files import NamedFile
from tests.datasets.cubes import refused


def zipped(folder, entries):
    with zipfile.ZipFile(folder / "scan.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return NamedFile("scan.zip", folder / "scan.zip")


def test_entries_keep_their_names_and_bytes(tmp_path):
    archive = zipped(tmp_path, {"a/": "", "a\\苹果.hdr": "one", "b.raw": "two", "__MACOSX/._b.raw": "x"})
    files = unpack_zip(archive, tmp_path / "out")
    assert {file.name: file.path.read_text() for file in files} == {"a/苹果.hdr": "one", "b.raw": "two"}


@pytest.mark.parametrize("name", ["../x.hdr", "/x.hdr", "C:\\x.hdr", "a/" * 20 + "x.hdr", "x" * 600])
def test_an_entry_with_an_unusable_path_is_refused_and_leaves_nothing(tmp_path, name):
    with refused("bad_zip"):
        unpack_zip(zipped(tmp_path, {"fine.raw": "", name: "x"}), tmp_path / "out")
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize("limit", ["MAX_ZIP_ENTRIES", "MAX_ZIP_BYTES", "MAX_ZIP_DIRECTORY_BYTES"])
def test_a_zip_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 100)
    with refused("too_large"):
        unpack_zip(zipped(tmp_path, {f"{number}.raw": "xx" for number in range(101)}), tmp_path / "out")


def test_a_zip_cut_short_is_refused(tmp_path):
    archive = zipped(tmp_path, {"x.raw": "x" * 1000})
    archive.path.write_bytes(archive.path.read_bytes()[:-30])
    with refused("unreadable_file", "scan.zip"):
        unpack_zip(archive, tmp_path / "out")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("苹果/白板.hdr", "gbk"), ("梨子.hdr", "utf-8"), ("Äpfel/grün.hdr", "cp850"), ("pêche.hdr", "cp850")],
)
def test_names_in_an_encoding_that_the_zip_does_not_state_are_read_right(tmp_path, name, encoding):
    written = name.encode(encoding)
    archive = zipped(tmp_path, {"Q" * len(written): ""})
    archive.path.write_bytes(archive.path.read_bytes().replace(b"Q" * len(written), written))
    assert [file.name for file in unpack_zip(archive, tmp_path / "out")] == [name]
