#pragma once

#include <stdio.h>

/* These write all of `bytes` without raising SIGPIPE or SIGXFSZ in the host. They return 0 or
 * -errno. */
int prof_write_quietly(int fd, const char *bytes, size_t length);
int prof_fwrite_quietly(FILE *out, const char *bytes, size_t length);
