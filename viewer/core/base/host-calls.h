/* Sorts the zones of OpenCL calls by what the host does in them. */
#pragma once

typedef enum {
    PROF_HOST_CALL_NONE, /* a zone of the program's own */
    PROF_HOST_CALL_WAITS,
    PROF_HOST_CALL_COMPILES,
    PROF_HOST_CALL_OTHER,
} ProfHostCall;

ProfHostCall prof_host_call_of(const char *zone);

/* What tells a name from others, for a narrow box: without its scope, or its "clEnqueue". */
const char *prof_name_in_brief(const char *name);
