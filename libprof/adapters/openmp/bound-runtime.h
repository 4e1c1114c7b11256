/* A process may hold several OpenMP runtimes, as Python does with its packages' own copies. A
 * region must run on the one that answers its code's other calls, such as omp_get_thread_num(), or
 * each thread would do all the work. */
#pragma once

/* As prof_runtime_function(), in the runtime to which the module at `caller` is already bound. */
void *prof_omp_runtime_function(const char *name, const void *caller);
