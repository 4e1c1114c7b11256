/* Writes that raise no SIGPIPE or SIGXFSZ, either of which could kill the host. */
#pragma once

#include <stdio.h>

/* Both write all of `bytes`, and return 0 or -errno. */
int prof_write_quietly(int fd, const char *bytes, size_t length);
int prof_fwrite_quietly(FILE *out, const char *bytes, size_t length);
