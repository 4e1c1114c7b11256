/* What the files of the mock driver share. */
#pragma once

#include "control.h"

#include <CL/cl_icd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define QUESTION cl_uint what, size_t size, void *value, size_t *size_ret

typedef struct {
    cl_icd_dispatch *dispatch;
} Object;

struct _cl_kernel {
    Object object;
    char name[32];
};

extern cl_icd_dispatch dispatch;
extern MockControl control;

const char *mock_platform_name(void);

/* These two wrap the dispatch table, once it is filled. */
void mock_add_manners(void);
void mock_add_fault(void);
