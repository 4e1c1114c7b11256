/* What is known of an OpenCL program's code, to tell one build from another. */
#pragma once

#include "opencl/layer/defines.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define PROF_OPTIONS_SIZE 3900

typedef enum {
    PROF_FROM_SOURCE,       /* or from an intermediate language */
    PROF_FROM_BINARY,       /* of which nothing more is known */
    PROF_FROM_KNOWN_BINARY, /* the other fields are those of the program that it was fetched from */
} ProfProgramOrigin;

/* Code is hashed as the program hands it over: asking for a binary later can start a compilation.
 */
typedef struct {
    uint64_t source;
    uint64_t code;  /* `source`, with the options and headers that it was compiled with */
    uint64_t build; /* `code`, with the options of the build, once that has been identified */
    uint32_t origin;
    char defines[PROF_DEFINES_SIZE];
    char options[PROF_OPTIONS_SIZE]; /* a driver forgets a compilation's when it links */
} ProfProgramInfo;

/* How many of its bytes are in use. */
static inline size_t prof_program_info_size(const ProfProgramInfo *info)
{
    return offsetof(ProfProgramInfo, options) + strlen(info->options) + 1;
}

/* The hash that users see. */
static inline uint32_t prof_build_short_hash(uint64_t build)
{
    return (uint32_t)(build ^ build >> 32);
}
