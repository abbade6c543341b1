import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from datasets.captures import REFERENCE_ROLES, Capture
from datasets.local_captures import find_captures
from datasets.scans import describe_scan
from datasets.tables import describe_table
from inspection.commands.local_files import add_table_arguments, table_at


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a table, any one file of a scan, a camera's folder or a zip")
    parser.add_argument("--json", action="store_true")
    add_table_arguments(parser)


def run(arguments: Namespace) -> None:
    if files := table_at(arguments.file):
        table = describe_table(files, sheet=arguments.sheet, encoding=arguments.encoding)
        found = [{"name": arguments.file.name, **table}]
    else:
        found = [_described(capture) for capture in find_captures([arguments.file])]
    if arguments.json:
        print(json.dumps(found[0] if len(found) == 1 else {"scans": found}))
    else:
        print("\n\n".join(map(_in_words, found)))


def _described(capture: Capture) -> dict[str, Any]:
    files: dict[str, list[str]] = {
        role: [file.name for file in getattr(capture, role)] for role in REFERENCE_ROLES
    }
    return {"name": capture.name, **asdict(describe_scan(capture)), **files}


def _in_words(found: dict[str, Any]) -> str:
    wavelengths = found["wavelengths_nm"]
    lines = {
        key: found.get(key) for key in ("modality", "format", "rows", "height", "width", "bands", "dtype")
    }
    if found.get("modality", "cube") == "cube":
        lines["wavelengths"] = (
            f"{wavelengths[0]:g} to {wavelengths[-1]:g} nm" if wavelengths else "not stated"
        )
    lines |= {role.replace("_", " "): ", ".join(found.get(role, ())[:2]) for role in REFERENCE_ROLES}
    facts = [f"  {key:<12}{value}" for key, value in lines.items() if value]
    return "\n".join([found["name"], *facts, *(f"  {'note':<12}{note}" for note in found["notes"])])
