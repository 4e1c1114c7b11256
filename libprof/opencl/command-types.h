#pragma once

#include "segment/layout.h"

#include <CL/cl.h>

typedef struct {
    const char *call; /* the function that enqueues it; NULL for an extension's */
    ProfKind kind;
} ProfCommandType;

ProfCommandType prof_command_type(cl_command_type type);
