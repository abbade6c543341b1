import pytest
from pydantic import ValidationError

from datasets.scan_settings import ScanSettings, TrayGrid


@pytest.mark.parametrize("grid", ["2x4", "2 × 4", [2, 4], {"rows": 2, "cols": 4}])
def test_a_tray_grid_can_be_written_in_several_ways(grid):
    assert ScanSettings(tray_grid=grid).tray_grid == TrayGrid(rows=2, columns=4)


def test_blank_fields_are_the_defaults():
    assert ScanSettings(name_pattern=" ", segmentation="", panel_reflectance=None) == ScanSettings()


def test_settings_survive_being_stored():
    settings = ScanSettings(
        white_panel=[1, 2, 3, 4], panel_reflectance=[[400, 0.9], [900, 0.95]], segmentation="Region growing"
    )
    assert ScanSettings.model_validate_json(settings.model_dump_json()) == settings
    assert settings.segmentation.method == "region_growing"


@pytest.mark.parametrize(
    "wrong",
    [
        {"tray_grids": "2x4"},
        {"tray_grid": "0x4"},
        {"tray_grid": "100x100"},
        {"segmentation": "magic"},
        {"panel_reflectance": 99},
        {"wavelengths_nm": [500, 500]},
        {"wavelengths_nm": [0.5, 0.6]},
        {"name_pattern": "{sample"},
    ],
)
def test_a_setting_that_makes_no_sense_is_refused(wrong):
    with pytest.raises(ValidationError, match=next(iter(wrong))):
        ScanSettings(**wrong)


@pytest.mark.parametrize(("setting", "advice"), [("panel_reflectance", "0.99"), ("white_panel", "a box")])
def test_a_setting_with_several_forms_is_refused_in_one_sentence(setting, advice):
    with pytest.raises(ValueError, match=advice) as caught:
        ScanSettings(**{setting: 99})
    assert [problem["loc"] for problem in caught.value.errors()] == [(setting,)]
