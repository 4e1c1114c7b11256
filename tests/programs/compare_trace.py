"""Usage: compare_trace.py TRACE CSV. Each name must have the same figures."""

import collections
import csv
import json
import sys

expected = collections.defaultdict(lambda: [0, 0])
found = collections.defaultdict(lambda: [0, 0])
for event in json.load(open(sys.argv[1]))["traceEvents"]:
    if event["ph"] == "X":
        expected[event["name"]][0] += 1
        expected[event["name"]][1] += 1000 * event["dur"]
for row in csv.DictReader(open(sys.argv[2])):
    if row["metric"] == "time":
        found[row["name"]][0] += int(row["count"])
        found[row["name"]][1] += int(row["total"])
assert sum(count for count, _ in expected.values()) > 10000
assert found == expected, (found, expected)
