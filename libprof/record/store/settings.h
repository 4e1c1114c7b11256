/* The PROF_* variables, read at first use. Setuid programs ignore them. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool off;
    bool keep;
    bool print;
    bool monotonic;
    bool is_sampled;
    bool throttles;
    uint32_t memory;
    uint32_t ring_slots;
    char csv_pattern[PATH_MAX]; /* absolute, or empty */
} ProfSettings;

extern ProfSettings prof_settings;

void prof_settings_read(void);

/* The rank that a parallel job's launcher has given this process, or -1. */
int32_t prof_settings_rank(void);
