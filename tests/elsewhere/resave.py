"""Saves a snapshot again as Python's csv module and pandas do.

Usage: resave.py SNAPSHOT.csv. The copies are resaved-*.csv.
"""

import csv
import sys

import pandas

with open(sys.argv[1], newline="", encoding="utf-8") as file:
    rows = list(csv.reader(file, strict=True))
assert {len(row) for row in rows} == {len(rows[0])} and len(rows[0]) >= 35
for name, options in {"quoted": {"quoting": csv.QUOTE_ALL},
                      "tabs": {"dialect": "excel-tab"}}.items():
    with open(f"resaved-{name}.csv", "w", newline="",
              encoding="utf-8-sig") as file:
        csv.writer(file, **options).writerows(rows)

table = pandas.read_csv(sys.argv[1], parse_dates=["taken_at"],
                        float_precision="round_trip")
table.to_csv("resaved-pandas.csv")
table.to_csv("resaved-german.csv", sep=";", decimal=",", index=False,
             date_format="%d.%m.%Y %H:%M:%S")
