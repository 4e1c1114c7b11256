#!/usr/bin/python3
"""libprof from Python, through ctypes: zones around the methods of a nested
object, and OpenCL events grouped by name from many threads and devices."""
from __future__ import annotations

import ctypes
import functools
import threading
from typing import Any, Callable

import pyopencl as cl

PRINT_FLAT = 2

prof = ctypes.CDLL("libprof.so.0")
prof_opencl = ctypes.CDLL("libprof-opencl.so.0")
prof.prof_items.argtypes = [ctypes.c_uint64]
prof.prof_print.argtypes = [ctypes.c_void_p, ctypes.c_uint]
prof.prof_query.argtypes = [
    ctypes.c_char_p, ctypes.c_char_p, ctypes.c_void_p, ctypes.c_size_t]
prof_opencl.prof_cl_event.argtypes = [ctypes.c_void_p, ctypes.c_char_p]


class Stats(ctypes.Structure):
    """The start of ProfStats, which is all that prof_query then fills in."""

    _fields_ = [("count", ctypes.c_uint64), ("total", ctypes.c_double)]


def query(path: str) -> Stats:
    stats = Stats()
    if prof.prof_query(path.encode(), None, ctypes.byref(stats),
                       ctypes.sizeof(stats)) != 0:
        raise KeyError(path)
    return stats


def name_event(event: cl.Event, name: str) -> None:
    prof_opencl.prof_cl_event(event.int_ptr, name.encode())


def in_zone(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
    encoded = name.encode()

    @functools.wraps(method)
    def timed(*args: Any, **kwargs: Any) -> Any:
        prof.prof_begin(encoded)
        try:
            return method(*args, **kwargs)
        finally:
            prof.prof_end(encoded)

    return timed


def decorate(thing: Any, name: str, method: str) -> None:
    """Times that method of the object, and of every part that has it too."""
    for part_name, part in vars(thing).items():
        if hasattr(part, method):
            decorate(part, part_name, method)
    setattr(thing, method, in_zone(name, getattr(thing, method)))


class Stage:
    def __init__(self, queue: cl.CommandQueue, profile: str) -> None:
        source = "kernel void add(global int *a) { a[get_global_id(0)]++; }"
        self.queue, self.profile = queue, profile
        self.kernel = cl.Program(queue.context, source).build().add
        self.cells = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, 4096)

    def run(self, particles: int) -> None:
        event = self.kernel(self.queue, (particles,), None, self.cells)
        name_event(event, self.profile)


class Simulation:
    def __init__(self, device: cl.Device) -> None:
        self.queue = cl.CommandQueue(
            cl.Context([device]),
            properties=cl.command_queue_properties.PROFILING_ENABLE)
        self.source = Stage(self.queue, "generate")
        self.phantom = Stage(self.queue, "track")

    def run(self, particles: int) -> None:
        prof.prof_items(particles)
        self.source.run(particles)
        self.phantom.run(particles)
        self.phantom.run(particles)
        self.queue.finish()


def run_in_threads(simulations: list[Simulation]) -> None:
    threads = [threading.Thread(target=each.run, args=(1024,))
               for each in simulations]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def main() -> None:
    devices = cl.get_platforms()[0].get_devices()
    simulations = [Simulation(device) for device in devices * 2]
    for simulation in simulations:
        decorate(simulation, "simulation", "run")

    run_in_threads(simulations)
    prof.prof_reset()  # that was the warm-up
    for _ in range(10):
        run_in_threads(simulations)

    track = query("simulation/phantom/track")
    print(f"track: {track.count} launches, {track.total / 1e6:.2f} ms in all")
    prof.prof_print(None, PRINT_FLAT)


if __name__ == "__main__":
    main()
