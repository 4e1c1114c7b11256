/* Gets the OpenCL layer into a command that is about to be launched. */
#pragma once

#include "core/launch/command-line.h"

/* The strings are (nullable) paths. A loader is the libOpenCL library that finds the drivers. */
typedef struct {
    char *layer;            /* libprof-layer.so */
    char *layerless_loader; /* the loader that the command would get, if that ignores layers */
    char *capable_loader;   /* a loader that supports layers, which replaces a blind one */
    gboolean is_linked;     /* the program links a loader, rather than maybe opening one later */
} ProfOpenclSetup;

/* Changes `environment`, and may put links into `folder`. */
void prof_opencl_setup_init(ProfOpenclSetup *setup, const ProfCommandLine *command,
                            const char *folder, GStrv *environment);
void prof_opencl_setup_clear(ProfOpenclSetup *setup);
