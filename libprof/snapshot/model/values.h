/* The figures of a counter, whose values are doubles and have no histogram. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t count;
    double min, max, last;
    uint64_t last_at; /* ns since 1970 */
    long double total;
    long double squares; /* of the distances from the mean */
} ProfValues;

void prof_values_merge(ProfValues *into, const ProfValues *from);

/* These need count > 0. */
double prof_values_mean(const ProfValues *values);
double prof_values_trimmed_mean(const ProfValues *values);
double prof_values_stddev(const ProfValues *values);
