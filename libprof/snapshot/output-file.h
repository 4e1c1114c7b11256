/* Names and writes the files that snapshots are saved in. */
#pragma once

#include "snapshot/snapshot.h"

#include <stdio.h>

typedef int (*ProfWriteFunc)(FILE *out, const ProfSnapshot *snapshot);

/* Replaces `path` atomically: after a failure the old file is whole. A pipe or a device is
 * written in place. Returns 0 or -errno. */
int prof_output_save(const char *path, ProfWriteFunc write, const ProfSnapshot *snapshot);

/* Fills in %p (pid), %h (host), %r (rank; 0 if there is none) and %%. Free it with free(). */
char *prof_output_expand(const char *pattern, int32_t pid, const char *host, int32_t rank);

bool prof_output_pattern_has(const char *pattern, char placeholder);
