"""Checks that pandas, with no options, reads user.c's snapshot."""

import sys

import pandas

table = pandas.read_csv(sys.argv[1])
assert table.shape == (6, 32), table.shape
for column in ["count", "total", "self", "min", "mean", "p99", "elapsed"]:
    assert pandas.api.types.is_numeric_dtype(table[column]), column
rows = table.set_index("name")
assert rows.loc["span", "mean"] == 5
assert pandas.isna(rows.loc["span", "self"])
assert rows.loc["outer", "total"] == table["self"].sum()
assert list(table["kind"]) == ["zone"] * 4 + ["span", "loss"]
assert pandas.to_datetime(table["taken_at"]).dt.tz is not None
