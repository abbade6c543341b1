"""What must not drift apart."""

import io
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import grimp
from django.core.management import call_command
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


def test_the_migrations_match_the_rows(db):
    output = io.StringIO()
    call_command("makemigrations", "--check", "--dry-run", stdout=output)
    assert "No changes" in output.getvalue()


def test_the_openapi_file_is_current(tmp_path):
    call_command("spectacular", "--fail-on-warn", "--validate", "--file", tmp_path / "openapi.yaml")
    is_current = (tmp_path / "openapi.yaml").read_text() == (ROOT / "docs" / "openapi.yaml").read_text()
    assert is_current, "run `make openapi`"


def test_the_web_process_imports_no_model_library(db):
    program = (
        "import sys, inspection.web.wsgi; print(*{'torch', 'sklearn', 'onnxruntime'} & set(sys.modules))"
    )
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
