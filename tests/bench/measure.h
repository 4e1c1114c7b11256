/* What the benchmarks share: spreads, goals and resident memory. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

typedef struct {
    double median, low, high; /* the last two are quartiles */
} Spread;

/* Sorts them. */
static inline Spread spread_of(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return (Spread){values[count / 2], values[count / 4], values[count * 3 / 4]};
}

/* A benchmark fails short of `reach`. `aim` is the harder one, or equal. Zeroes are no goal. */
typedef struct {
    double reach, aim;
} Goal;

#define NO_GOAL ((Goal){0, 0})

/* Prints a row, and returns whether it is within reach. */
static inline bool report(const char *title, Spread figure, Goal goal)
{
    double sign = goal.aim > goal.reach ? -1 : 1;
    bool is_reached = goal.reach == 0 || sign * figure.median <= sign * goal.reach;
    printf("  %-58s %7.2f", title, figure.median);
    if (figure.low < figure.high)
        printf("  (%.2f to %.2f)", figure.low, figure.high);
    if (!is_reached)
        printf("  MISSED %g", goal.reach);
    else if (goal.reach > 0 && sign * figure.median > sign * goal.aim)
        printf("  met %g, not the aim of %g", goal.reach, goal.aim);
    else if (goal.reach > 0)
        printf("  met %g", goal.aim);
    putchar('\n');
    fflush(stdout);
    return is_reached;
}

/* `field` is such as "Rss:". 0 if the process is gone. */
static inline long proc_kib(const char *pid, const char *name, const char *field)
{
    char path[64], line[128];
    snprintf(path, sizeof path, "/proc/%s/%s", pid, name);
    FILE *file = fopen(path, "r");
    long kib = 0;
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, field, strlen(field)) == 0)
            kib = strtol(line + strlen(field), NULL, 10);
    if (file)
        fclose(file);
    return kib;
}

static inline long memory_kib(const char *pid, const char *field)
{
    return proc_kib(pid, "smaps_rollup", field);
}

static inline long resident_kib(void)
{
    return memory_kib("self", "Rss:");
}
