/* libprof-opencl: time OpenCL commands on their devices.
 * SPDX-License-Identifier: MIT
 *
 * With -DPROF_DISABLE this header is plain C99 or C++, and there is no library to link. */
#ifndef PROF_OPENCL_H
#define PROF_OPENCL_H

#include "prof.h"

/* cl_event is a pointer to this. Naming it here leaves the choice of OpenCL header and version
 * to the program. */
struct _cl_event;

#ifndef PROF_DISABLE

#ifdef __cplusplus
extern "C" {
#endif

/* Records the command behind `event` once it has finished, on its device's track and under the
 * zone that is open now. Call it any time after the enqueue: it never waits for the device, and
 * the caller may release the event at once. A NULL `name` names the command after its type.
 * The queue needs CL_QUEUE_PROFILING_ENABLE, and must not have been released yet.
 *
 * Under libprof's loader layer, which records every command where it was enqueued and on any queue,
 * this only gives the command its name. */
PROF_API_ void prof_cl_event(struct _cl_event *event, const char *name);

#ifdef __cplusplus
}
#endif

#else /* PROF_DISABLE */

PROF_INLINE_ void prof_cl_event(struct _cl_event *event, const char *name)
{
    (void)event;
    (void)name;
}
#define prof_cl_event(event, ...) prof_cl_event(event, PROF_DROP_(__VA_ARGS__))

#endif /* PROF_DISABLE */
#endif /* PROF_OPENCL_H */
