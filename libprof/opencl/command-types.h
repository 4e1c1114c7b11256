#pragma once

#include "segment/layout.h"

#include <CL/cl.h>

typedef struct {
    const char *call; /* the function that enqueues it */
    ProfKind kind;
} ProfCommandType;

ProfCommandType prof_command_type(cl_command_type type);
