/* Lets a test hold a lock until another thread is known to be waiting for it. */
#pragma once

#include "base/atomics.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static inline bool is_in_futex(pid_t thread)
{
    char path[64], text[16] = "";
    snprintf(path, sizeof path, "/proc/self/task/%d/syscall", thread);
    int fd = open(path, O_RDONLY);
    if (fd < 0 || read(fd, text, sizeof text - 1) < 0)
        abort();
    close(fd);
    return strtol(text, NULL, 10) == SYS_futex;
}

/* The waiter publishes its id in `*thread` just before it takes the lock. */
static inline void await_blocked(const pid_t *thread)
{
    while (!prof_acquire(*thread) || !is_in_futex(prof_acquire(*thread)))
        usleep(200);
}
