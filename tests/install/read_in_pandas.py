"""Checks that pandas, with no options, reads user.c's snapshot."""

import sys

import pandas

table = pandas.read_csv(sys.argv[1])
assert table.shape[1] == 43, table.shape
for column in ["count", "total", "self", "min", "mean", "p99", "elapsed",
               "overhead_inside", "p999", "first"]:
    assert pandas.api.types.is_numeric_dtype(table[column]), column
assert set(table["kind"]) == {"zone", "span", "counter", "loss"}
assert table[table.metric == "value"]["mean"].item() == 3
rows = table[table.metric == "time"].set_index("name")
assert rows.loc["a span", "mean"] == 5
assert pandas.isna(rows.loc["a span", "self"])
assert rows.loc["outer", "total"] == rows["self"].sum()
assert pandas.to_datetime(table["taken_at"]).dt.tz is not None
assert rows.loc["a span", "first"] == 5
began = pandas.to_datetime(rows["first_at"])
assert began["step"] < began["inner"]
