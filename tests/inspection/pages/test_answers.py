import pytest

from inspection.templatetags.answers import as_sure_as


@pytest.mark.parametrize(
    ("value", "reach", "shown"),
    [
        (9.507, 2.8, "9.5"),
        (10, 0.6, "10.00"),
        (12345.6, 300, "12346"),
        (-0.01, 1, "0.0"),
        (0.12346, 0, "0.1235"),
    ],
)
def test_an_answer_has_no_more_digits_than_its_range_warrants(value, reach, shown):
    assert as_sure_as(value, [value - reach, value + reach]) == shown
