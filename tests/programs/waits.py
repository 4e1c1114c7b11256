"""Works and waits in turn, on threads and in a forked child. Python would
retry an interrupted call, so it calls the C library itself."""
import ctypes
import os
import select
import sys
import threading

libc = ctypes.CDLL(None, use_errno=True)
results = set()


def work_and_wait():
    events = ctypes.create_string_buffer(64)
    with select.epoll() as poller:
        for _ in range(100):
            total = sum(range(100000))
            result = libc.epoll_wait(poller.fileno(), events, 1, 1)
            results.add((total, result, ctypes.get_errno()))


threads = [threading.Thread(target=work_and_wait) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
child = os.fork()
if child == 0:
    work_and_wait()
else:
    os.waitpid(child, 0)
print(results)
sys.exit(7 if results == {(4999950000, 0, 0)} else 1)
