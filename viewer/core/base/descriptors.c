#include "core/base/descriptors.h"

#include <sys/resource.h>

#define RESERVE 128

static rlim_t get_limit(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur;
}

/* The kernel gives the lowest free number, so a new descriptor's number says how many are open. */
gboolean prof_descriptor_can_stay(int fd)
{
    rlim_t limit = get_limit();
    return fd >= 0 && (rlim_t)fd < limit - MIN(limit / 2, RESERVE);
}

gboolean prof_descriptor_is_plentiful(int fd)
{
    return fd >= 0 && (rlim_t)fd < get_limit() / 2;
}

void prof_descriptors_raise_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

char *prof_descriptor_dup_path(int fd)
{
    /* Not getpid(): /proc may be that of another pid namespace. */
    g_autofree char *self = fd >= 0 ? g_file_read_link("/proc/self", NULL) : NULL;
    return self ? g_strdup_printf("/proc/%s/fd/%d", self, fd) : NULL;
}
