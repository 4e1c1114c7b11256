/* The type libprof.zone, and the task that each thread is running. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "record/plugin/adapter-api.h"

extern PyTypeObject prof_zone_type;
extern const ProfAdapterApi *prof_python_api;

/* Makes `task` (nullable) the thread's fiber, and returns the one that it had. */
const void *prof_python_switch(const void *task);

/* Returns (transfer full) a str or bytes as bytes of UTF-8, or NULL with an exception. */
PyObject *prof_python_encode(PyObject *text);
