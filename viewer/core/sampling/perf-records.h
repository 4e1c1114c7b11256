/* What is asked of the kernel's perf events, and decoding what it then writes. */
#pragma once

#include "core/sampling/record.h"

#include <linux/perf_event.h>

/* A disabled event that new threads and processes inherit. */
struct perf_event_attr prof_perf_describe_event(uint32_t stack_bytes);

/* `header` starts a whole record. Those of no use are skipped. */
void prof_perf_decode(const struct perf_event_header *header, GPtrArray *records);
