#pragma once

#include <stddef.h>

/* Writes all of `bytes` without raising SIGPIPE or SIGXFSZ in the host. Returns 0 or -errno. */
int prof_write_quietly(int fd, const char *bytes, size_t length);
