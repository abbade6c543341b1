"""What must not drift apart."""

import io
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import grimp
import pytest
from django.core.management import call_command
from django.db import connection
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from inspection.keeping import rows
from inspection.running.installation import create_tables

ROOT = Path(__file__).parents[2]


def test_the_migrations_match_the_rows(db):
    output = io.StringIO()
    call_command("makemigrations", "--check", "--dry-run", stdout=output)
    assert "No changes" in output.getvalue()


def schema_of(database):
    """Whatever the order of a table's columns and constraints."""
    with database.cursor() as cursor:
        cursor.execute("SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL")
        return {name: sorted(sql.partition("(")[2][:-1].split(", ")) for name, sql in cursor.fetchall()}


@pytest.mark.skipif(connection.vendor != "sqlite", reason="it compares two SQLite databases")
def test_a_new_database_is_as_the_migrations_would_make_it(db, tmp_path):
    with rows.opened(tmp_path / "new.sqlite3") as new:
        create_tables(new)
        assert schema_of(new) == schema_of(connection)
        assert set(rows.applied_migrations(new)) == set(rows.applied_migrations(connection))


def test_the_openapi_file_is_current(tmp_path):
    call_command("spectacular", "--fail-on-warn", "--validate", "--file", tmp_path / "openapi.yaml")
    is_current = (tmp_path / "openapi.yaml").read_text() == (ROOT / "docs" / "openapi.yaml").read_text()
    assert is_current, "run `make openapi`"


@pytest.mark.parametrize(
    ("module", "also_unneeded"),
    [("inspection.web.wsgi", {"cv2"}), ("inspection.renderer", {"django"})],
)
def test_the_web_process_and_its_renderer_import_no_large_library(db, module, also_unneeded):
    unneeded = {"torch", "sklearn", "onnxruntime", "scipy", "skimage", "h5py", "vl_convert"} | also_unneeded
    program = f"import sys, {module}; print(*{unneeded} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split() == []


def test_every_library_that_the_source_imports_is_required():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    own = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    pinned = [Requirement(line) for line in (ROOT / "requirements.txt").read_text().splitlines()[1:]]
    ranges = {one.name: one.specifier for one in map(Requirement, project["project"]["dependencies"])}
    assert [one.name for one in pinned] == list(ranges)
    assert all(next(iter(one.specifier)).version in ranges[one.name] for one in pinned)

    graph = grimp.build_graph(*own, include_external_packages=True, cache_dir=None)
    imported = {module.partition(".")[0] for module in graph.modules} - {*own, *sys.stdlib_module_names}
    required, sources = set(map(canonicalize_name, ranges)), packages_distributions()
    assert {name for name in imported if required.isdisjoint(map(canonicalize_name, sources[name]))} == set()
