"""An ordinary pyopencl script, which knows nothing of libprof."""
import sys

import numpy
import pyopencl
import pyopencl.array

SOURCE = """kernel void saxpy(global float *y, global const float *x) {
    y[get_global_id(0)] += FACTOR * x[get_global_id(0)];
}"""

context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)
x = pyopencl.array.to_device(queue, numpy.arange(4096, dtype=numpy.float32))
y = pyopencl.array.zeros_like(x)
for factor in (2, 3):
    program = pyopencl.Program(context, SOURCE).build([f"-DFACTOR={factor}"])
    for _ in range(25):
        event = program.saxpy(queue, x.shape, None, y.data, x.data)
print("sum", (x + y).get().sum(), "queue properties", queue.properties)
try:
    print(event.profile.end)
except pyopencl.RuntimeError as error:
    print(error)
sys.exit(5)
