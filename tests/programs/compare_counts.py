"""compare_counts.py TRACE CSV [COUNT]: our figures against PoCL's trace."""
import collections
import csv
import sys

calls = collections.Counter()
moved = collections.Counter()
with open(sys.argv[1]) as trace:
    for line in trace:
        cells = [cell.strip() for cell in line.split("|")]
        if "queued" not in cells:
            continue
        fields = dict(cell.split("=") for cell in cells if "=" in cell)
        name = fields.get("name") or "clEnqueue" + "".join(
            word.title() for word in cells[4].split("_"))
        calls[name] += 1
        if cells[4] in ("read_buffer", "write_buffer"):
            moved[name] += int(fields["size"])

ours = collections.defaultdict(collections.Counter)
with open(sys.argv[2], newline="") as snapshot:
    for row in csv.DictReader(snapshot):
        assert row["kind"] != "loss", row
        if row["kind"] != "zone":
            figure = "total" if row["metric"] == "bytes" else "count"
            ours[row["metric"]][row["name"]] += int(row[figure])

assert calls and ours["time"] == calls, (ours["time"], calls)
assert ours["queue_wait"] == calls, (ours["queue_wait"], calls)
assert all(ours["bytes"][name] == moved[name] for name in moved), (ours, moved)
assert len(sys.argv) < 4 or calls.total() == int(sys.argv[3]), calls
