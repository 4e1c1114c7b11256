/* Names and writes the files that snapshots are saved in. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Returns 0 or -errno. Except on a terminal, ftello() tells it how much it has written. */
typedef int (*ProfWriteFunc)(FILE *out, void *data);

/* Replaces `path` atomically: after a failure the old file is whole, and nothing is left of the
 * new one. A pipe or a device is written in place. Returns 0 or -errno. */
int prof_output_save(const char *path, ProfWriteFunc write, void *data);

/* Fills in %p (pid), %h (host), %r (rank; 0 if there is none) and %%. The result is from
 * malloc(). */
char *prof_output_expand(const char *pattern, int32_t pid, const char *host, int32_t rank);

bool prof_output_pattern_has(const char *pattern, char placeholder);
