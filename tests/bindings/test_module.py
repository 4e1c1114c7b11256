"""The Python module. Each test reads its own figures back."""

import asyncio
import contextlib
import csv
import gc
import inspect
import pickle
import sys
import tempfile
import threading
import unittest
import weakref

import libprof
from libprof import query, zone


@zone
def double(number, *, plus=0):
    """Twice that."""
    return 2 * number + plus


class Shape:
    @zone
    def area(self):
        return 6

    @zone("made")
    @classmethod
    def make(cls):
        return cls()


def losses():
    with tempfile.NamedTemporaryFile("r", suffix=".csv") as file:
        libprof.save_csv(file.name)
        with open(file.name) as saved:
            return [row["name"] for row in csv.DictReader(saved)
                    if row["kind"] == "loss"]


class Module(unittest.TestCase):
    def setUp(self):
        libprof.reset()

    def tearDown(self):
        self.assertEqual(losses(), [])

    def test_a_decorated_function_stays_a_function(self):
        self.assertEqual((double(2, plus=1), Shape.make().area()), (5, 6))
        self.assertEqual(double.__doc__, "Twice that.")
        self.assertEqual(str(inspect.signature(double)), "(number, *, plus=0)")
        self.assertIs(pickle.loads(pickle.dumps(double)), double)
        for name in "double", "Shape.area", "made":
            self.assertEqual(query(name).count, 1)

    def test_an_exception_ends_the_zones(self):
        with self.assertRaises(TypeError), zone("outer"):
            double(None)
        self.assertEqual(query("outer/double").count, 1)
        self.assertEqual(query("outer").open, 0)

    def test_one_object_serves_recursion_and_threads(self):
        shared, barrier = zone("shared"), threading.Barrier(4)

        def work():
            with shared, shared:
                barrier.wait()
        threads = [threading.Thread(target=work) for _ in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        self.assertEqual(query("shared").count, 4)
        self.assertEqual(query("shared/shared").count, 4)

    def test_tasks_keep_their_own_zones(self):
        @zone("request")
        async def request(number):
            with zone("even" if number % 2 == 0 else "odd"):
                await asyncio.sleep(0.3 - number / 1000)
                double(number)

        async def main():
            await asyncio.gather(*map(request, range(100)))
        self.assertTrue(inspect.iscoroutinefunction(request))
        asyncio.run(main())
        self.assertEqual(query("request/odd/double").count, 50)
        self.assertEqual(query("request/even/double").count, 50)
        whole = query("request")
        self.assertTrue(whole.exact)
        self.assertGreater(whole.min, 0.19e9)
        self.assertLess(query("request", "active_time").total, whole.total / 9)

    def test_an_abandoned_task_leaves_nothing_open(self):
        async def wait():
            with zone("abandoned"):
                await loop.create_future()
        loop = asyncio.new_event_loop()
        loop.set_exception_handler(lambda *_: None)
        loop.create_task(wait())
        loop.run_until_complete(asyncio.sleep(0))
        loop.close()
        gc.collect()
        self.assertEqual(query("abandoned").count, 1)

    def test_a_generator_is_timed_only_while_it_runs(self):
        @zone("produce")
        def produce():
            try:
                yield (yield 1)
            except KeyError:
                return "caught"
        items = produce()
        self.assertEqual((next(items), double(1), items.send(5)), (1, 2, 5))
        with self.assertRaisesRegex(StopIteration, "caught"):
            items.throw(KeyError())
        self.assertEqual(query("produce").count, 3)
        self.assertIsNone(query("produce/double"))

    def test_so_is_an_async_one(self):
        @zone("stream")
        async def stream():
            for number in range(3):
                await asyncio.sleep(0)
                yield number

        async def main():
            return [double(number) async for number in stream()]
        self.assertEqual(asyncio.run(main()), [0, 2, 4])
        self.assertEqual(query("stream").count, 4)
        self.assertEqual(query("double").count, 3)

    def test_counters_items_and_iterations(self):
        for number in range(1, 5):
            with zone("batch \udc80"):
                libprof.items(number)
            libprof.counter("level", number)
            libprof.iteration()
        self.assertEqual(query("level", "value").mean, 2.5)
        self.assertEqual(query(r"batch \\udc80").items, 10)
        self.assertEqual(query(r"batch \\udc80", "iteration_time").count, 4)

    def test_deep_recursion_raises_and_does_not_crash(self):
        @zone
        def descend():
            descend()
        self.addCleanup(sys.setrecursionlimit, sys.getrecursionlimit())
        sys.setrecursionlimit(10 ** 7)
        self.assertRaises(RecursionError, descend)
        libprof.reset()

    def test_a_hidden_generator_is_warned_of(self):
        with self.assertWarnsRegex(RuntimeWarning, "right above the def"):
            @zone
            @contextlib.contextmanager
            def opened():
                yield

    def test_a_generator_does_not_keep_its_item(self):
        @zone
        def shapes():
            yield Shape()
        each = shapes()
        self.assertIsNone(weakref.ref(next(each))())

    def test_an_implicit_class_method_gets_its_class(self):
        class Base:
            @zone("derived")
            def __init_subclass__(cls):
                cls.sides = 4
        self.assertEqual(type("Square", (Base,), {}).sides, 4)
        self.assertEqual(query("derived").count, 1)

    def test_wrong_arguments_are_refused(self):
        self.assertRaises(TypeError, zone, 5)
        self.assertRaises(TypeError, zone, "a", "b")
        self.assertRaises(ValueError, libprof.items, -1)
        self.assertRaises(OSError, libprof.save_csv, "/no/such/folder.csv")


if __name__ == "__main__":
    unittest.main()
