/* Opens libprof at run time, for a library that a launcher has put into a program. */
#pragma once

#define PROF_INTERPOSED __attribute__((visibility("default")))

/* NULL if there is none. It leaves no error for the host's dlerror(). */
void *prof_find_in_libprof(const char *name);

/* Prints that the feature records nothing here, and why. `feature` is the name in --with. */
void prof_recorder_warn(const char *feature, const char *reason);

#define PROF_OTHER_RELEASE "it is linked with another release of libprof"
