import h5py
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageFilter
from scipy.io import savemat

from datasets.files import NamedFile
from datasets.fruit import Box
from datasets.problems import InputError
from datasets.regions.files import read_regions
from datasets.regions.legend import typed_classes
from tests.real_data import REAL_DATA, needs_real_data

HEIGHT, WIDTH = 90, 140
PALETTE = np.array([[0, 0, 0], [0, 255, 0], [0, 0, 255], [255, 0, 0]], np.uint8)
BY_COLOUR, BY_VALUE = {"green": "fat", "blue": "meat"}, {"1": "fat", "2": "meat"}


def labels():
    rows, columns = np.indices((HEIGHT, WIDTH))
    values = np.zeros((HEIGHT, WIDTH), np.uint8)
    values[5:85, 70:135] = 3
    values[np.hypot(rows - 30, columns - 31) < 19] = 1
    values[43:71, 85:122] = 2
    return values


def read(*paths, classes, unmarked=None, size=(HEIGHT, WIDTH)):
    reading = read_regions([NamedFile(path.name, path) for path in paths], *size, classes, unmarked)
    return {name: area.within(Box(0, 0, *size)) for name, area in reading.areas()}


def wrong_pixels(found):
    assert set(found) == {"fat", "meat"}
    return int((found["fat"] != (labels() == 1)).sum() + (found["meat"] != (labels() == 2)).sum())


def saved(folder, image, name="mask.png", **options):
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(folder / name, **options)
    return folder / name


def refusal(*paths, **options):
    with pytest.raises(InputError) as caught:
        read(*paths, **options)
    return caught.value


@pytest.mark.parametrize(
    "green",
    ["#00ff00", "00FF00", "#0f0", "Green", "lime", "0,255,0", "(0, 255, 0)", "rgb(0 255 0)", "[0,255,0]"],
)
def test_a_colour_may_be_spelled_in_any_usual_way(tmp_path, green):
    assert not wrong_pixels(read(saved(tmp_path, PALETTE[labels()]), classes={green: "fat", "blue": "meat"}))


def test_classes_may_be_typed_or_written_the_other_way_round(tmp_path):
    path = saved(tmp_path, PALETTE[labels()])
    assert not wrong_pixels(read(path, classes={"fat": [0, 255, 0], "meat": "#0000ff"}))
    assert not wrong_pixels(read(path, classes=typed_classes("green = fat, 0,0,255: meat")))


@pytest.mark.parametrize("classes", [BY_COLOUR, BY_VALUE])
@pytest.mark.parametrize("name", ["mask.png", "mask.bmp", "mask.tif"])
def test_a_palette_is_known_by_colour_and_by_index(tmp_path, classes, name):
    image = Image.fromarray(labels())
    image.putpalette(PALETTE.tobytes())
    assert not wrong_pixels(read(saved(tmp_path, image, name), classes=classes))


@pytest.mark.parametrize("spelling", ["255", "1", "white", "#FFFFFF"])
@pytest.mark.parametrize("on", [np.True_, np.uint8(1), np.uint8(255), np.uint16(65535)])
def test_yes_is_one_or_white(tmp_path, spelling, on):
    found = read(saved(tmp_path, (labels() == 1) * on), classes={spelling: "rot"}, unmarked="sound")
    assert np.array_equal(found["rot"], labels() == 1)
    assert np.array_equal(found["sound"], labels() != 1)


def test_black_strokes_on_a_transparent_layer_are_only_the_strokes(tmp_path):
    layer = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    layer[labels() == 1, 3] = 90
    assert np.array_equal(read(saved(tmp_path, layer), classes={"black": "rot"})["rot"], labels() == 1)


@pytest.mark.parametrize("quality", [60, 75, 95])
def test_jpeg_noise_moves_only_a_few_edge_pixels(tmp_path, quality):
    colour = saved(tmp_path, PALETTE[labels()], "colour.jpg", quality=quality)
    assert wrong_pixels(read(colour, classes=BY_COLOUR)) < 0.04 * np.isin(labels(), (1, 2)).sum()
    grey = saved(tmp_path, (labels() == 1) * np.uint8(255), "grey.jpg", quality=quality)
    for path in (grey, saved(tmp_path, Image.open(grey), "again.png")):
        for spelling in ("255", "1"):
            assert np.array_equal(read(path, classes={spelling: "rot"})["rot"], labels() == 1)


def test_a_soft_edge_between_two_classes_makes_no_third(tmp_path):
    greys = np.array([0, 255, 128, 0], np.uint8)[labels()]
    found = read(
        saved(tmp_path, Image.fromarray(greys).filter(ImageFilter.GaussianBlur(0.7))),
        classes={"255": "fat", "128": "meat"},
    )
    assert not found["meat"][:, :60].any()
    assert wrong_pixels(found) < 0.04 * np.isin(labels(), (1, 2)).sum()


def test_arrays_of_every_kind_give_the_same_regions(tmp_path):
    np.save(tmp_path / "floats.npy", np.where(labels(), labels(), np.nan))
    savemat(tmp_path / "classic.mat", {"gt": labels(), "wavelengths": np.arange(5.0)})
    with h5py.File(tmp_path / "new.mat", "w") as file:
        file["gt"] = labels().T
    for path in tmp_path.iterdir():
        assert not wrong_pixels(read(path, classes=BY_VALUE)), path
    savemat(tmp_path / "logical.mat", {"bw": labels() == 1})
    assert np.array_equal(read(tmp_path / "logical.mat", classes={"1": "rot"})["rot"], labels() == 1)


def test_an_envi_classification_brings_its_own_names(tmp_path):
    data, header = tmp_path / "classes", tmp_path / "classes.hdr"
    data.write_bytes((labels() % 3).tobytes())
    header.write_text(
        f"ENVI\nsamples = {WIDTH}\nlines = {HEIGHT}\nbands = 1\ndata type = 1\n"
        "class lookup = {\n0,0,0, 0,255,0, 0,0,255}\nclass names = {\nUnclassified, fat, meat}"
    )
    for classes in ({}, BY_COLOUR, BY_VALUE):
        assert not wrong_pixels(read(header, data, classes=classes))
    assert ".hdr" in refusal(data, classes={}).detail


def export(values, *, together=False, commas=False, names=("fat", "meat")):
    described, blocks = [], []
    for value, name in enumerate(names, 1):
        points = np.argwhere(values == value) + 1
        described.append(
            f"; ROI name: {name}\n; ROI rgb value: {{0, {value - 1}, 0}}\n; ROI npts: {len(points)}\n"
        )
        line = "{x}, {y}, 3.5, 4.5, 0.25\n" if commas else "{n:6} {x:4} {y:4} 0.25\n"
        blocks.append("".join(line.format(n=n, x=x, y=y) for n, (y, x) in enumerate(points, 1)))
    columns = "; File X, File Y, Map X, Map Y, B1\n" if commas else ";   ID    X    Y   B1\n"
    head = f"; Number of ROIs: 2\n; File Dimension: {values.shape[1]} x {len(values)}\n"
    if together:
        return head + ";\n".join(described) + columns + "\n".join(blocks)
    return head + "\n".join(one + columns + block for one, block in zip(described, blocks, strict=True))


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.booleans(), st.booleans(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_an_export_gives_back_the_pixels_that_it_lists(tmp_path_factory, seed, together, commas, encoding):
    values, path = (
        np.random.default_rng(seed).integers(0, 3, (5, 9)),
        tmp_path_factory.mktemp("roi") / "r.txt",
    )
    path.write_text(export(values, together=together, commas=commas), encoding, newline="\r\n")
    found = read(path, classes={}, size=values.shape)
    assert np.array_equal(found["fat"] + 2 * found["meat"], values)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_an_export_that_went_through_a_spreadsheet_reads_the_same(tmp_path, separator):
    rows = [line.split(",") for line in export(labels(), together=True, commas=True).splitlines()]
    text = "\r".join(separator.join(f'"{cell}"' for cell in [*row, "", ""]) for row in rows)
    (tmp_path / "r.csv").write_text(text)
    assert not wrong_pixels(read(tmp_path / "r.csv", classes={}))


def test_an_export_that_is_cut_short_unnamed_or_of_another_scan_is_refused(tmp_path):
    path = tmp_path / "r.txt"
    path.write_text(export(labels())[:-4000].rpartition("\n")[0])
    assert "announces" in refusal(path, classes={}).detail
    path.write_text(export(labels(), names=("Region #1", "Region #2")))
    assert "Region #2" in refusal(path, classes={}).detail
    assert not wrong_pixels(read(path, classes={"region #1": "fat", "Region #2": "meat"}))
    assert "sides are swapped" in refusal(path, classes={}, size=(WIDTH, HEIGHT)).detail


def test_what_is_unclear_is_refused_with_what_was_found(tmp_path):
    path = saved(tmp_path, PALETTE[labels()])
    assert "blue #0000ff (1,036 pixels)" in refusal(path, classes={"yellow": "fat"}).detail
    assert "would become sound" in refusal(path, classes={"green": "a", "cyan": "b"}, unmarked="sound").detail
    greens = saved(tmp_path, np.array([[0, 0, 0], [0, 255, 0], [0, 128, 0], [0, 0, 0]], np.uint8)[labels()])
    assert "could be" in refusal(greens, classes={"green": "fat"}).detail
    photo = saved(tmp_path, np.random.default_rng(0).integers(0, 256, (HEIGHT, WIDTH, 3), np.uint8))
    assert refusal(photo, classes=BY_COLOUR).code == "not_a_mask"
    np.save(tmp_path / "pickle.npy", np.array([{}]), allow_pickle=True)
    assert refusal(tmp_path / "pickle.npy", classes={}).code == "unreadable_file"


def test_an_empty_mask_is_a_sound_fruit_and_null_leaves_a_colour_out(tmp_path):
    empty = saved(tmp_path, np.zeros((HEIGHT, WIDTH), np.uint8), "empty.png")
    assert read(empty, classes={"255": "rot"}, unmarked="sound")["sound"].all()
    found = read(saved(tmp_path, PALETTE[labels()]), classes=BY_COLOUR | {"red": None}, unmarked="tray")
    assert np.array_equal(found["tray"], labels() == 0)


@needs_real_data
def test_real_annotations():
    def counts(path, classes, size):
        return {
            name: int(mask.sum()) for name, mask in read(REAL_DATA / path, classes=classes, size=size).items()
        }

    assert counts("cubes/salami/annotation_day13.png", BY_COLOUR, (514, 514)) == {"fat": 670, "meat": 995}
    assert counts("cubes/salinas-a/SalinasA_gt.mat", {"10": "corn"}, (83, 86)) == {"corn": 1343}
    houston = counts("formats/envi-files/roi-ascii/2013_IEEE_GRSS_DF_Contest_Samples_TR.txt", {}, (349, 1905))
    assert (len(houston), houston["grass_healthy"], sum(houston.values())) == (15, 198, 2832)


@pytest.mark.parametrize("name", ["mask.png", "mask.tif"])
def test_a_sideways_mask_is_turned_upright_as_its_photo_is(name, tmp_path):
    stored, exif = np.zeros((20, 30), np.uint8), Image.Exif()
    stored[2:6, 3:12], exif[274] = 255, 6
    Image.fromarray(stored).save(tmp_path / name, exif=exif)
    files = [NamedFile(name, tmp_path / name)]
    assert np.array_equal(read_regions(files, 30, 20, {"255": "rot"}).mask.index, np.rot90(stored, -1) > 0)
    with pytest.raises(InputError, match="sides are swapped"):
        read_regions(files, 20, 30, {"255": "rot"})
