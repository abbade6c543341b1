"""What must not drift apart."""

import io
import subprocess
import sys
from pathlib import Path

from django.core.management import call_command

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
    program = "import sys, inspection.web.wsgi; print(*{'torch', 'sklearn', 'onnxruntime'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split() == []
