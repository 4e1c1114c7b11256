"""How each profiler is started, and how we learn what it really recorded."""

import csv
import io
import os
import re
import signal
import subprocess
import time
from pathlib import Path


def read_number(file):
    byte = file.read(1)[0]
    return byte if byte < 0x80 else byte - 0x80 + (read_number(file) << 7)


def count_missed(path):
    """From the LANE chunks of a .prof file: see docs/prof-format.md."""
    missed = 0
    with path.open("rb") as file:
        file.seek(12)
        while letters := file.read(4):
            chunk = io.BytesIO(
                file.read(int.from_bytes(file.read(4), "little"))
            )
            if letters == b"LANE":
                read_number(chunk)  # its root
                chunk.read(read_number(chunk))  # its label
                missed += read_number(chunk)
    return missed


class Contender:
    """A worker and whatever records it, all stopped between its turns."""

    def __init__(self, build, folder):
        self.build, self.programs, self.folder = build, build / "peers", folder
        self.environment = dict(os.environ, PROF_DIR=f"/run/{folder.name}")
        self.sessions = []
        self.made = 0
        self.worker = self.start()

    def spawn(self, *command):
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=self.environment,
            cwd=self.folder,
            start_new_session=True,
        )
        self.sessions.append(process.pid)
        return process

    def run(self, *command):
        return subprocess.run(
            command,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
            env=self.environment,
            cwd=self.folder,
        ).stdout

    def pids(self):
        for path in Path("/proc").glob("[0-9]*/stat"):
            state, _, _, session = path.read_text().split(")")[-1].split()[:4]
            if state != "Z" and int(session) in self.sessions:
                yield int(path.parent.name)

    def signal(self, number):
        for pid in self.pids():
            os.kill(pid, number)

    def cpu_ns(self):
        # The clock that clock_getcpuclockid() gives.
        return sum(time.clock_gettime_ns(~pid << 3 | 2) for pid in self.pids())

    def cpu_ns_once_idle(self):
        # Longer than any of the readers rests.
        pause_ns, before = 50e6, self.cpu_ns()
        while True:
            time.sleep(pause_ns / 1e9)
            now = self.cpu_ns()
            if now - before < pause_ns / 10:
                return now
            before = now

    def take_turn(self, shape):
        """Returns the ns for each zone: in the thread, and everywhere."""
        self.signal(signal.SIGCONT)
        start, made_before = self.cpu_ns(), self.made
        print(shape, end="", file=self.worker.stdin, flush=True)
        ns, made = self.worker.stdout.readline().split()
        self.made = int(made)
        everywhere = (self.cpu_ns_once_idle() - start) / (
            self.made - made_before
        )
        self.signal(signal.SIGSTOP)
        return float(ns), everywhere

    def memory_bytes(self):
        texts = (
            Path(f"/proc/{pid}/smaps_rollup").read_text()
            for pid in self.pids()
        )
        return sum(
            1024 * int(re.search(r"^Pss: *(\d+)", text, re.M)[1])
            for text in texts
        )

    def file_bytes(self):
        return sum(
            path.stat().st_size
            for path in self.folder.rglob("*")
            if path.is_file()
        )

    def finish(self):
        """Ends the worker, and returns how many zones were recorded."""
        self.signal(signal.SIGCONT)
        return self.end_and_count()


class Floor(Contender):
    title, needs = "two bare counter reads", "floor"

    def start(self):
        return self.spawn(self.programs / "floor")


class Libprof(Contender):
    title, needs = "libprof, nothing attached", "libprof"
    saved = "run.csv"

    def start(self):
        return self.spawn(
            "env", f"PROF_CSV={self.saved}", self.programs / "libprof"
        )

    def end_and_count(self):
        self.worker.communicate()
        table = self.run(
            self.build / "viewer/prof-cli", "report", "-f", "csv", self.saved
        )
        return sum(
            int(row["count"])
            for row in csv.DictReader(table.splitlines())
            if row["kind"] == "zone"
        )


class LibprofWithReader(Libprof):
    title = "libprof, prof-cli keeping a timeline"
    saved = "run.prof"

    def start(self):
        # It holds a whole turn, so that the reader has every event to file.
        self.environment.update(PROF_RING="4M")
        return self.spawn(
            "sh",
            "-c",
            '"$@" 2>/dev/null',
            "-",
            self.build / "viewer/prof-cli",
            "run",
            "--no-opencl",
            "-o",
            self.saved,
            "--",
            self.programs / "libprof",
        )

    def end_and_count(self):
        """Totals are exact whatever the reader does, so ask for its misses."""
        return super().end_and_count() - count_missed(self.folder / self.saved)


class Tracy(Contender):
    """It queues its zones until a reader comes, which here is at the end."""

    title, needs, port = "Tracy, nothing attached", "tracy", "8086"
    sink = None

    def start(self):
        self.environment.update(
            TRACY_PORT=self.port, TRACY_NO_EXIT="1", TRACY_NO_SYS_TRACE="1"
        )
        return self.spawn(self.programs / "tracy")

    def attach(self):
        self.sink = self.sink or self.spawn(
            self.programs / "tracy-sink", self.port
        )

    def end_and_count(self):
        self.attach()
        self.worker.stdin.close()
        return int(self.sink.communicate()[0])


class TracyWithReader(Tracy):
    title, port = "Tracy, a reader that keeps nothing", "8087"

    def start(self):
        worker = super().start()
        self.attach()
        return worker


class Sysprof(Contender):
    title, needs = "Sysprof marks", "sysprof"

    def start(self):
        return self.spawn(
            self.programs / "sysprof-record",
            "run.syscap",
            self.programs / "sysprof",
        )

    def end_and_count(self):
        return int(self.worker.communicate()[0])


class Lttng(Contender):
    title, needs = "LTTng-UST, two events", "lttng"

    def control(self, arguments):
        self.run(self.tools / "bin/lttng", "--no-sessiond", *arguments.split())

    def start(self):
        self.tools = self.build / "tools/lttng/usr"
        self.environment.update(
            LTTNG_HOME=str(self.folder),
            LTTNG_UST_ALLOW_BLOCKING="1",
            LTTNG_CONSUMERD64_BIN=str(
                next(self.tools.rglob("lttng-consumerd"))
            ),
        )
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
        self.spawn(
            self.tools / "bin/lttng-sessiond",
            "--no-kernel",
            "--quiet",
            "--sig-parent",
        )
        if not signal.sigtimedwait([signal.SIGUSR1], 30):
            raise SystemExit("lttng-sessiond did not start")
        self.control("create --output=trace")
        self.control("enable-channel --userspace --blocking-timeout=inf zones")
        self.control("enable-event --userspace --channel=zones bench:*")
        self.control("start")
        return self.spawn(self.programs / "lttng")

    def end_and_count(self):
        self.worker.communicate()
        self.control("destroy")
        counts = self.run(
            "babeltrace2",
            "trace",
            "--component=sink.utils.counter",
            "--params=step=+0",
        )
        return int(re.search(r"(\d+) Event message", counts)[1]) // 2


PROFILERS = [
    Libprof,
    LibprofWithReader,
    TracyWithReader,
    Tracy,
    Sysprof,
    Lttng,
]
