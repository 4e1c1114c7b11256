/* Finds OpenCL loaders, and where each looks for drivers. The results are (transfer full) paths. */
#pragma once

#include "core/launch/command-line.h"

/* Programs are linked with the first, and open either. */
#define PROF_LOADER_NAMES                \
    {                                    \
        "libOpenCL.so.1", "libOpenCL.so" \
    }

/* NULL if the command's program is not linked with one. */
char *prof_loader_find_linked(const ProfCommandLine *command);

/* The loader that dlopen() finds, if it ignores layers; otherwise NULL. A command inherits this
 * process's environment, so its dlopen() finds the same one. */
char *prof_loader_find_layerless_default(void);

/* Searches LD_LIBRARY_PATH and the system's folders for a loader that supports layers, and prefers
 * one that reads the folder `vendors` (nullable). NULL if there is none. */
char *prof_loader_find_capable(const char *vendors, GStrv environment);

/* The folder of .icd files that the loader reads in that environment. */
char *prof_loader_dup_vendors(const char *loader, GStrv environment);
