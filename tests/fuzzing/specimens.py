"""One sound file in each format, to be damaged."""

import gzip
import shutil
from pathlib import Path

from tests.datasets.cubes import write_cube
from tests.datasets.photos.test_reading import WRITTEN
from tests.datasets.readers.test_research_formats import WRITERS, write_bands
from tests.datasets.tables.reading import workbook

_HEADER = """wavelength = {450, 550, 650}
wavelength units = nm
bbl = {1, 1, 1}
data gain values = {1, 2, 1}
data offset values = {0, 0, 1}
data ignore value = 0
reflectance scale factor = 1000
tint = 2"""
_ROWS = [
    ["sample", "timepoint", "Brix 1", "Brix 2", "variety", 900.5, 910, 920, 930],
    *([f"A{row}", "3h", 11.5 + row, 12, "Gala", 0.1, 0.25, 0.3 + row / 50, 0.4] for row in range(5)),
]


def write_specimens(root):
    """Each in a folder of its own. Gives the folders, by name."""

    def folder(name):
        (root / name).mkdir()
        return root / name

    write_cube(folder("envi") / "x.hdr", extra=_HEADER)
    data = write_cube(folder("envi-gzip") / "x.hdr", extra="file compression = 1").with_suffix(".raw")
    data.write_bytes(gzip.compress(data.read_bytes(), mtime=0))
    shutil.make_archive(folder("zip") / "x", "zip", root / "envi")
    write_bands(folder("bands"), ["x_450nm.png", "x_550nm.png", "x_650nm.png"])
    for name, write in WRITERS.items():
        write(folder(f"cube-{name}") / name)
    for name, (write, *_) in WRITTEN.items():
        write(folder(f"photo-{name}") / name)
    for name, gap, encoding, columns in (("spectra", ",", "utf-8", 9), ("labels", ";", "utf-16", 5)):
        text = "\n".join(gap.join(map(str, row[:columns])) for row in _ROWS)
        (folder(f"table-{name}") / "x.csv").write_text(text, encoding)
    (folder("table-xlsx") / "x.xlsx").write_bytes(workbook(_ROWS))
    shutil.copy(Path(__file__).parents[1] / "datasets/tables/labels.xls", folder("table-xls"))
    return {one.name: one for one in sorted(root.iterdir())}
