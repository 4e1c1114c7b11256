"""What a Python zone adds, in calls of an empty function."""

import statistics
import sys
import timeit

import libprof

GOAL = 6


def empty():
    pass


timed = libprof.zone("timed")(empty)


def measure(statement):
    return timeit.timeit(statement, number=50000, globals=globals())


print("\nWhat a Python zone adds, in empty Python calls")
is_met = True
for title, statement, without in (
        ("a with block", "with libprof.zone('block'): pass", "pass"),
        ("a decorated function", "timed()", "empty()")):
    low, median, high = statistics.quantiles(
        (measure(statement) - measure(without))
        / (measure("empty()") - measure("pass")) for _ in range(101))
    is_met &= median < GOAL
    print(f"  {title:58} {median:7.2f}  ({low:.2f} to {high:.2f})",
          "met" if median < GOAL else "MISSED", GOAL)
sys.exit(not is_met or libprof.query("block").count != 101 * 50000)
