"""One table gives one result, however it was saved."""

import csv
import io
from datetime import date, datetime

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.datasets.tables.reading import labels, read, workbook

LABELS = [
    ["Sample", "Variety", "Picked", "Brix 1 (%)", "Brix 2 (%)", "Mean", "Weight (g)"],
    ["007", "Gala", date(2026, 9, 14), 12.5, 12.75, 12.6, 204.125],
    ["A2", "Süße Käthe", date(2026, 10, 3), 9.25, None, 9.25, 180.0],
    ["A3", "Gala", date(2026, 9, 28), 11.0, 11.2, 11.1, 175.5],
]

savings = st.fixed_dictionaries(
    {
        "separator": st.sampled_from([",", ";", "\t", "|", "xlsx"]),
        "decimal": st.sampled_from(".,"),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "case": st.sampled_from([str, str.upper, str.lower]),
        "dates": st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%Y/%m/%d"]),
        "line_end": st.sampled_from(["\n", "\r\n", "\r"]),
        "empty_rows": st.lists(st.integers(0, 5), max_size=3),
        "title": st.sampled_from([[], [["Harvest 2026"]], [["Orchard trial, block 4"], ["Operator:", "Li"]]]),
        "padded": st.booleans(),
    }
)


def saved(rows, *, separator, decimal, encoding, case, dates, line_end, empty_rows, title, padded):
    def cell(value):
        if isinstance(value, date):
            return datetime(*value.timetuple()[:3]) if separator == "xlsx" else value.strftime(dates)
        if isinstance(value, float) and separator != "xlsx":
            return repr(value).removesuffix(".0").replace(".", decimal)
        return case(value) if isinstance(value, str) else value

    lines = [list(map(cell, row)) for row in [*title, *rows]]
    for at in empty_rows:
        lines.insert(at, [])
    if separator == "xlsx":
        return workbook(lines)
    text = io.StringIO()
    full = [line + [""] * (len(rows[0]) - len(line)) * padded for line in lines]
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(full)
    return text.getvalue().encode(encoding)


def caseless(value):
    return repr(value).casefold()


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(savings)
def test_a_label_sheet(saving):
    table = read(saved(LABELS, **saving))

    assert caseless(table.codes) == caseless(["007", "A2", "A3"])
    assert caseless(labels(table)) == caseless(
        {
            "Variety": [["Gala"], ["Süße Käthe"], ["Gala"]],
            "Picked": [["2026-09-14"], ["2026-10-03"], ["2026-09-28"]],
            "Brix": [[12.5, 12.75], [9.25], [11.0, 11.2]],
            "Weight": [[204.125], [180.0], [175.5]],
        }
    )


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(savings, st.integers(1, 9), st.integers(3, 30), st.sampled_from([1, 4000]), st.integers(0, 999))
def test_a_spectra_table(saving, count, bands, scale, seed):
    random = np.random.default_rng(seed)
    wavelengths = (400 + random.uniform(1, 9, bands).cumsum()).round(2).tolist()
    spectra = (scale * random.uniform(-0.1, 1.5, (count, bands))).round(random.integers(1, 6))
    codes, brix = [f"{at:03}" for at in range(count)], random.uniform(5, 15, count).round(2).tolist()
    rows = [[code, own, *spectrum] for code, own, spectrum in zip(codes, brix, spectra.tolist(), strict=True)]
    table = read(saved([["Sample", "Brix", *wavelengths], *rows], **saving), spectra=True)

    assert (table.codes, table.grid.wavelengths_nm.tolist()) == (codes, wavelengths)
    assert list(labels(table).values()) == [[[own] for own in brix]]
    np.testing.assert_array_equal(table.grid.spectra, spectra.astype(np.float32))
