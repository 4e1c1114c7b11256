"""compare.py BUILD [ROUNDS]: the profilers take turns at the same work."""

import os
import signal
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from contenders import PROFILERS, Floor

# Their numbers in shapes.h.
NESTED = 0
SHAPES = {
    NESTED: "nested",
    1: "1,000 children",
    3: "10,000 paths",
    5: "in random order",
    6: "varied durations",
    7: "10,000 paths, varied",
}
ROUNDS = 40  # which makes 30 million zones
ENOUGH = 0.99  # of the zones must be recorded
MIB = 1 << 20


def spread(ratios):
    low, median, high = statistics.quantiles(ratios, method="inclusive")
    digits = 2 if high < 10 else 1
    return f"{median:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def print_row(title, cells):
    print(
        f"  {title:36}" + "".join(f"{cell:>22}" for cell in cells), flush=True
    )


def take_turns(floor, profilers, rounds):
    """Returns ratios by profiler and shape. Under None: in all processes."""
    ratios = defaultdict(list)
    for turn in range(rounds):
        for shape in SHAPES:
            floor_ns = floor.take_turn(NESTED)[0]
            work_ns = (
                floor.take_turn(shape)[0] - floor_ns if shape != NESTED else 0
            )
            first = turn % len(profilers)
            for each in profilers[first:] + profilers[:first]:
                ns, everywhere = each.take_turn(shape)
                ratios[each, shape].append((ns - work_ns) / floor_ns)
                if shape == NESTED:
                    ratios[each, None].append(everywhere / floor_ns)
    return ratios


def compare(build, folder, rounds):
    def start(kind):
        (folder / kind.__name__).mkdir()
        contender = kind(build, folder / kind.__name__)
        for shape in SHAPES:
            contender.take_turn(shape)
        return contender

    installed = [
        kind for kind in PROFILERS if (build / "peers" / kind.needs).exists()
    ]
    floor, profilers = start(Floor), [start(kind) for kind in installed]
    ratios = take_turns(floor, profilers, rounds)
    memory = {each: each.memory_bytes() for each in profilers}
    recorded = {each: each.finish() for each in profilers}
    counting = [
        each for each in profilers if recorded[each] >= ENOUGH * each.made
    ]

    print("\nA zone's time in the thread, against two counter reads")
    print_row("", SHAPES.values())
    for each in counting:
        print_row(
            each.title, [spread(ratios[each, shape]) for shape in SHAPES]
        )
    print(f"\nNested zones; sizes after {profilers[0].made / 1e6:.0f} million")
    print_row(
        "",
        [
            "best round",
            "in all processes",
            "memory, MiB",
            "files, MiB",
            "zones lost",
        ],
    )
    for each in counting:
        print_row(
            each.title,
            [
                f"{min(ratios[each, NESTED]):.2f}",
                spread(ratios[each, None]),
                f"{memory[each] / MIB:.0f}",
                f"{each.file_bytes() / MIB:.0f}",
                each.made - recorded[each],
            ],
        )
    for each in set(profilers) - set(counting):
        print(
            f"  {each.title}: LEFT OUT, with {recorded[each]} of {each.made}"
        )
    for kind in set(PROFILERS) - set(installed):
        print(f"  {kind.title}: not installed")
    print("docs/performance.md says how each was recorded.")
    return counting == profilers


if os.getpid() != 1:
    sys.exit("Run this through compare.sh.")
# The first process of a namespace ignores what it has no handler for.
for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
    signal.signal(number, lambda number, _: sys.exit(128 + number))
build, rounds = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else ROUNDS
with tempfile.TemporaryDirectory(dir=build / "peers") as scratch:
    sys.exit(not compare(build, Path(scratch), rounds))
