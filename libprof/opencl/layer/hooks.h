/* Each part of the layer puts its own functions into the dispatch table. */
#pragma once

#include "opencl/driver.h"

/* A slot that the loader left empty stays so. */
#define PROF_HOOK(table, call) ((table)->call = prof_driver.call ? hook_##call : NULL)

#define PROF_EXPORT __attribute__((visibility("default")))

void prof_hook_other_commands(cl_icd_dispatch *table);
void prof_hook_builds(cl_icd_dispatch *table);
void prof_hook_extensions(cl_icd_dispatch *table);
void prof_hook_kernels(cl_icd_dispatch *table);
void prof_hook_memory(cl_icd_dispatch *table);
void prof_hook_programs(cl_icd_dispatch *table);
void prof_hook_progress(cl_icd_dispatch *table);
void prof_hook_queues(cl_icd_dispatch *table);
void prof_hook_transfers(cl_icd_dispatch *table);
void prof_hook_waits(cl_icd_dispatch *table);

/* Last, since it wraps the others' functions. */
void prof_hook_host_calls(cl_icd_dispatch *table);
