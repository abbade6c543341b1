"""Reads an import's files, and plans it against the dataset."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from datasets.archives import is_zip, unpack_zip
from datasets.files import NamedFile
from datasets.problems import InputError
from datasets.tables.cells import fold, narrowing_key
from datasets.tables.sheets import open_sheets
from datasets.tables.table import Table, open_table, read_labels, refusal
from datasets.tables.values import KnownAttribute
from inspection import store
from inspection.models import Attribute, BandSet, Dataset, Label, Observation, TableImport
from inspection.services.attributes import classes_of, unsaved_attribute
from inspection.services.file_sets import files_of
from inspection.services.import_comparing import make_plan
from inspection.services.import_plan import Plan
from inspection.services.imports import ImportOptions
from inspection.services.visibility import attributes_of, samples_of
from mlmodels.cases import Progress


def prepare(row: TableImport, progress: Progress) -> Plan:
    """Saves as much of the report as it learns, so that a refusal still shows what was understood."""
    options = ImportOptions.model_validate(row.options)
    existing = {attribute.key: attribute for attribute in attributes_of(row.dataset)}
    row.report, table = {}, None
    try:
        with store.scratch_folder() as folder:
            sent = files_of(row.files)["table"]
            files = [
                one for file in sent for one in (unpack_zip(file, folder) if is_zip(file.name) else [file])
            ]
            archived = _archived_table(files, row.kind)
            table = _open(row, archived or files, options, frozenset(existing), progress)
            if archived:
                table.grid.notes.append(f"Of this dataset archive, only {archived[0].name} was read.")
        progress(0.4, "Reading the labels")
        named = {fold(column.heading.name) for column in table.columns}
        known = {key: _known(existing[key]) for key in named & existing.keys()}
        read_labels(table, options, known, _timepoints(row.dataset))
        stated = {fold(c.heading.name) for c in table.columns if c.heading.kind}
        attributes = {
            key: existing.get(key)
            or unsaved_attribute(row.dataset, heading, source=row, kind_confirmed=key in stated)
            for key, heading in table.attributes.items()
        }
        progress(0.45, "Comparing with the dataset")
        plan = make_plan(row.dataset, table, attributes, join_near=options.join_near_matches)
        row.report |= plan.report()
    finally:
        row.report |= _understood(table) if table else {}
        row.save(update_fields=["report", "kind"])
    unreadable = [one for one in table.grid.rows if one.problem]
    if unreadable and not (row.dry_run or options.skip_unreadable):
        raise refusal(
            unreadable,
            "Nothing was imported. Correct the file, set a column's role or kind with `columns`, or give "
            "`skip_unreadable`.",
        )
    return plan


def _archived_table(files: Sequence[NamedFile], kind: str) -> list[NamedFile]:
    """The labels or spectra of a dataset's archive, which holds many other tables too."""
    folders = {file.name.removesuffix("dataset.json") for file in files if file.name.endswith("dataset.json")}
    wanted = {f"{folder}{kind or 'labels'}.csv" for folder in folders}
    return [file for file in files if file.name in wanted]


def _timepoints(dataset: Dataset) -> set[str]:
    places = dataset.observations.current(), Label.objects.filter(attribute__dataset=dataset).in_force()
    listed = (rows.exclude(timepoint="").values_list("timepoint", flat=True).distinct() for rows in places)
    return {narrowing_key(text) for texts in listed for text in texts}


def _words(dataset: Dataset) -> list[str]:
    """Every name that the dataset holds, by which a sheet's encoding is recognised."""
    attributes = attributes_of(dataset)
    labels = Label.objects.filter(attribute__in=attributes).in_force()
    places = [
        *attributes.values_list("name", "unit"),
        *labels.values_list("vote", "view", "timepoint", "judge").distinct(),
        *dataset.observations.current().values_list("view", "timepoint").distinct(),
        *samples_of(dataset).values_list("code"),
    ]
    return [text for texts in places for text in texts if not text.isascii()]


def _known(attribute: Attribute) -> KnownAttribute:
    zeros = Label.objects.filter(attribute=attribute, low=0).current()
    return KnownAttribute(attribute.heading(), classes_of(attribute), zeros.exists())


def _read_either(row: TableImport, read: Callable[[], Table]) -> Table:
    """As spectra if it clearly has them. A few numbered headings are more likely readings."""
    row.kind = "spectra"
    try:
        grid = (table := read()).grid
        assert grid.spectra is not None
        if grid.spectra.shape[1] > 9 or (table.codes and grid.wavelengths_nm is not None):
            return table
    except InputError as error:
        if error.code != "no_spectra":
            raise
    row.kind = "labels"
    return read()


def _open(
    row: TableImport,
    files: Sequence[NamedFile],
    options: ImportOptions,
    names: frozenset[str],
    progress: Progress,
) -> Table:
    @cache
    def codes() -> set[str]:
        return {code.lower() for code in samples_of(row.dataset).values_list("code", flat=True)}

    def read(options: ImportOptions) -> Table:
        return open_table(
            files,
            options,
            spectra=row.kind == "spectra",
            known_names=names,
            known_words=cache(lambda: _words(row.dataset)),
            is_known_code=lambda text: text.lower() in codes(),
            progress=lambda share: progress(0.4 * share, "Reading the table"),
        )

    try:
        table = read(options) if row.kind else _read_either(row, lambda: read(options))
    except InputError as error:
        if error.code in ("sheet_needed", "unknown_sheet"):
            row.report["sheets"] = [sheet.title for sheet in open_sheets(files[0], None, lambda _: None)]
        raise
    grid, row.report["sheets"] = table.grid, table.sheets
    if grid.spectra is None or grid.wavelengths_nm is not None or grid.wavelengths_waived:
        return table
    bands = grid.spectra.shape[1]
    settings = row.dataset.parsed_scan_settings()
    if settings.wavelengths_nm and len(settings.wavelengths_nm) == bands:
        table = read(options.model_copy(update={"wavelengths_nm": settings.wavelengths_nm}))
        table.grid.notes.append("The wavelengths come from the dataset's scan settings.")
    elif (
        not Observation.objects.current()
        .filter(dataset=row.dataset, band_set=BandSet.of(bands, None))
        .exists()
    ):
        raise InputError(
            "wavelengths_needed",
            f"The {bands} bands of {grid.name} are numbered, and numbers are not wavelengths. Give "
            "`wavelengths_nm`: one for each band, the first and last of evenly spaced ones (900-1700), or "
            "none to work by band number.",
        )
    return table


def _understood(table: Table) -> dict[str, Any]:
    grid = table.grid
    columns = []
    for column in table.columns:
        is_label = column.role in ("attribute", "mean")
        heading = table.attributes.get(fold(column.heading.name), column.heading) if is_label else None
        examples = dict.fromkeys(filter(None, (row.cells[column.index][:40] for row in grid.rows[:200])))
        if column.text or examples:
            columns.append(
                {
                    "column": column.letter,
                    "heading": column.text,
                    "role": column.role,
                    "attribute": heading.name if heading else None,
                    "kind": heading.kind if heading else None,
                    "unit": heading.unit if heading else "",
                    "judge": column.judge,
                    "examples": list(examples)[:4],
                }
            )
    return {
        "sheet": table.sheet,
        "sheets": table.sheets,
        "rows": len(grid.rows),
        "bands": None if grid.spectra is None else grid.spectra.shape[1],
        "wavelengths_nm": None if grid.wavelengths_nm is None else grid.wavelengths_nm.tolist(),
        "columns": columns,
        "notes": grid.notes[:100],
    }
