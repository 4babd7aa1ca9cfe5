from datetime import date, datetime

import numpy as np
import pandas
import pytest

import nx_citation_gen as ncg
from nx_citation_gen.basics.times import as_times


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1999, "2001", 2003.0], np.array([1999, 2001, 2003], np.int64)),
        ([1999.5, None, "NA", pandas.NA, np.nan], np.array([1999.5, *[np.nan] * 4])),
        (pandas.Series([1999, None], dtype="Int64"), np.array([1999, np.nan])),
        (["1992-01", "", 1993, "1994/2/3"], np.array(["1992-01-01", "NaT", "1993-01-01", "1994-02-03"], "M8[D]")),
        ([date(1600, 2, 3), pandas.NaT, pandas.Period("2001-05")], np.array(["1600-02-03", "NaT", "2001-05"], "M8[D]")),
        (np.array(["2001-05", "NaT"], "M8[M]"), np.array(["2001-05-01", "NaT"], "M8[D]")),
        (pandas.to_datetime(pandas.Series(["2001-05-06", None])), np.array(["2001-05-06", "NaT"], "M8[D]")),
        (["2001-05-06T01:00+02:00", datetime(2001, 1, 1)], np.array(["2001-05-05T23", "2001-01-01"], "M8[s]")),
        ([1999, 0, 9999], np.array([1999, np.nan, np.nan])),
        (np.array([0, 7, 1999]), np.array([0, 7, 1999], np.int64)),
        (np.array([20011230, 0, np.nan]), np.array(["2001-12-30", "NaT", "NaT"], "M8[D]")),
        (["200112", "200201"], np.array(["2001-12", "2002-01"], "M8[D]")),
        ([200112, 200113], np.array([200112, 200113], np.int64)),
        ([], np.array([], np.int64)),
    ],
)
def test_times_are_numbers_or_dates(values, expected):
    np.testing.assert_array_equal(as_times(values, "time"), expected, strict=True)


@pytest.mark.parametrize(
    "value", ["01/02/2024", "1-2-24", "2024-13", "2023-02-29", "soon", "1999,5", np.inf, True, [1]]
)
def test_unclear_times_are_refused(value):
    with pytest.raises(ncg.ParameterError, match=r"when must be numbers, or dates .*; got"):
        as_times([2000, value], "when")


def test_a_fit_refuses_a_slip_among_the_years():
    g, years = ncg.PricePareto(2, 3, 0.5).sample(200, 1), 1990 + np.arange(200) // 10
    years[100] = 200
    with pytest.raises(ncg.ParameterError, match="1 are far off, such as 200"):
        ncg.PricePareto.fit(g, time=years)
