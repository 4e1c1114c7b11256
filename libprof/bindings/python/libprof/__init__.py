"""Time the zones of a Python program, and watch them in prof-viewer."""

import asyncio
import functools
import inspect
import warnings
from collections.abc import AsyncGenerator, Callable, Generator
from typing import Any, NamedTuple

from . import _libprof
from ._libprof import (
    counter, items, iteration, note, pause, reset, resume, save_csv,
    thread_name, zone,
)

__all__ = [
    "Stats", "counter", "items", "iteration", "note", "pause", "query",
    "reset", "resume", "save_csv", "thread_name", "zone",
]

_Function = Callable[..., Any]
_RESUMES = (
    inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR)
# Python makes these class or static methods only if they are plain functions.
_IMPLICIT_METHODS = ("__init_subclass__", "__class_getitem__", "__new__")


class Stats(NamedTuple):
    """The CSV's columns of the same names. Times are in nanoseconds."""

    count: int  # type: ignore[assignment]
    total: float
    self: float
    min: float
    max: float
    mean: float
    stddev: float
    trimmed_mean: float
    p50: float
    p90: float
    p99: float
    items: int
    open: float
    exact: bool
    p999: float
    first: float


def query(path: str, metric: str | None = None) -> Stats | None:
    """Sum one path, such as "frame/solve". None if nothing matches."""
    figures = _libprof.query(path, metric)
    return None if figures is None else Stats._make(figures)


def _time_coroutine(function: _Function, name: str) -> _Function:
    async def timed(*args: Any, **kwargs: Any) -> Any:
        with zone(name):
            return await function(*args, **kwargs)
    return timed


def _time_plainly(function: _Function, name: str) -> _Function:
    def timed(*args: Any, **kwargs: Any) -> Any:
        with zone(name):
            return function(*args, **kwargs)
    return timed


# A generator's zone is open only while it runs, and not in its consumer.
# Items pass through a list, so that no variable keeps one alive.
def _time_generator(function: _Function, name: str) -> _Function:
    def timed(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        inner = function(*args, **kwargs)
        step, value = inner.send, None
        while True:
            try:
                with zone(name):
                    made = [step(value)]
            except StopIteration as end:
                return end.value
            try:
                step, value = inner.send, (yield made.pop())
            except BaseException as thrown:
                step, value = inner.throw, thrown
    return timed


def _time_async_generator(function: _Function, name: str) -> _Function:
    async def timed(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        inner = function(*args, **kwargs)
        step, value = inner.asend, None
        while True:
            try:
                with zone(name):
                    made = [await step(value)]
            except StopAsyncIteration:
                return
            try:
                step, value = inner.asend, (yield made.pop())
            except BaseException as thrown:
                step, value = inner.athrow, thrown
    return timed


def _name_of(function: object) -> str:
    owner = function if hasattr(function, "__qualname__") else type(function)
    name = getattr(owner, "__qualname__").replace("<locals>.", "")
    module = getattr(owner, "__module__", None)
    is_main = module in (None, "__main__", "__mp_main__")
    return str(name) if is_main else f"{module}.{name}"


def _decorate(function: Any, name: str | None) -> Any:
    if isinstance(function, (staticmethod, classmethod)):
        return type(function)(_decorate(function.__func__, name))
    if not callable(function) or isinstance(function, type):
        raise TypeError(
            f"zone() takes a name or a function, not {function!r}")
    name = _name_of(function) if name is None else name
    timed: _Function
    if inspect.iscoroutinefunction(function):
        timed = _time_coroutine(function, name)
    elif inspect.isgeneratorfunction(function):
        timed = _time_generator(function, name)
    elif inspect.isasyncgenfunction(function):
        timed = _time_async_generator(function, name)
    elif getattr(function, "__name__", "") in _IMPLICIT_METHODS:
        timed = _time_plainly(function, name)
    else:
        code = getattr(inspect.unwrap(function), "__code__", None)
        if code and code.co_flags & _RESUMES:
            warnings.warn(
                f"@zone times only the decorator around {name}, which may "
                "return before its body runs. Put @zone right above the def.",
                RuntimeWarning, stacklevel=2)
        timed = _libprof.TimedFunction(
            function, name, code.co_filename if code else "",
            code.co_firstlineno if code else 0)
    return functools.update_wrapper(timed, function)


def _follow_tasks() -> None:
    """Make each task a fiber, which has open zones of its own.

    asyncio has no hook for a switch of tasks, but its loops run each step of
    a task through Handle._run().
    """
    run = asyncio.Handle._run

    def run_step(handle: Any) -> None:
        task = getattr(handle._callback, "__self__", None)
        if isinstance(task, asyncio.Task):
            _libprof.run_in_task(task, run, handle)
        else:
            run(handle)

    setattr(asyncio.Handle, "_run", run_step)


_follow_tasks()
