/* Notes which build each binary came from when a program fetches it, so that a program that caches
 * binaries has the same builds in its next run.
 *
 * The notes are files in $XDG_CACHE_HOME/libprof/builds: at most 4,096, of 5 kB or less. Whatever
 * goes wrong with one only means that its binary is not known. */
#pragma once

#include "opencl/layer/program-info.h"

/* `binary` is a hash of its bytes. */
void prof_known_binaries_add(uint64_t binary, const ProfProgramInfo *info);

/* If it returns false, `info` is undefined. */
bool prof_known_binaries_find(uint64_t binary, ProfProgramInfo *info);
