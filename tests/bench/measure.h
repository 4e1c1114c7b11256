#pragma once

#include <glib.h>

static inline int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static inline long resident_kib(void)
{
    g_autofree char *text = NULL;
    g_file_get_contents("/proc/self/smaps_rollup", &text, NULL, NULL);
    return strtol(strstr(text, "Rss:") + strlen("Rss:"), NULL, 10);
}
