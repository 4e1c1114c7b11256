"""Checks speedscope's reading of a trace or of folded stacks against the CSV.

Usage: compare_stacks.py SNAPSHOT.csv STACKS.json NS_PER_UNIT
"""

import collections
import csv
import json
import re
import sys

with open(sys.argv[1], newline="", encoding="utf-8") as file:
    rows = [row for row in csv.DictReader(file) if row["metric"] == "time"]
with open(sys.argv[2], encoding="utf-8") as file:
    stacks = json.load(file)
unit = float(sys.argv[3])


def without_args(stack):
    """speedscope adds a command's args to its name."""
    return re.sub(r' \{"queue":.*\}$', "", stack)


expected = collections.Counter()
for row in rows:
    if row["kind"] != "span":
        key = row["path"] if row["kind"] == "zone" else row["name"]
        expected[key.replace("/", ";")] += int(row["self"])
assert len(expected) > 20

for path, ns in expected.items():
    got = sum(weight * unit for stack, weight in stacks.items()
              if without_args(stack).endswith(";" + path))
    # Where the clock's rate was refined, an edge moves to keep zones nested.
    assert abs(got - ns) <= 2000 + ns / 1000, (path, got, ns)
