#include "record/store/settings.h"

#include "base/env-switch.h"
#include "record/store/warn.h"
#include "segment/launcher.h"
#include "segment/layout.h"
#include "segment/rank.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/resource.h>
#include <unistd.h>

#define KIB (UINT32_C(1) << 10)
#define MIB (UINT32_C(1) << 20)
#define MIN_MEMORY (64 * KIB)
#define SHARE_OF_LIMITS 16

ProfSettings prof_settings;

static const char *variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

static bool read_switch(const char *name)
{
    const char *value = variable(name);
    ProfSwitch setting = prof_switch_parse(value);
    if (setting == PROF_SWITCH_UNCLEAR)
        prof_warn("ignoring %s=%.64s: it should be 1 or 0", name, value);
    return setting == PROF_SWITCH_ON;
}

static uint32_t read_size(const char *name, uint32_t default_size, uint32_t min, uint32_t max)
{
    const char *value = variable(name);
    if (!value)
        return default_size;

    static const char units[] = "KMG";
    char *rest;
    ProfU128 size = strtoull(value, &rest, 10);
    const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit) {
        size <<= 10 * (unit - units + 1);
        rest++;
    }
    bool well_formed = !*rest || strcasecmp(rest, "B") == 0 || strcasecmp(rest, "iB") == 0;
    if (well_formed && size >= min && size <= max)
        return (uint32_t)size;
    prof_warn("ignoring %s=%.64s: it should be a size from %uK to %uM", name, value, min / KIB,
              max / MIB);
    return default_size;
}

/* The segment's whole capacity is mapped at once, which must not use up the address space or data
 * limit of a host that has one. */
static uint32_t default_memory(void)
{
    static const __rlimit_resource_t limits[] = {RLIMIT_AS, RLIMIT_DATA};
    uint32_t size = 256 * MIB;
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        struct rlimit limit;
        if (getrlimit(limits[i], &limit) == 0 && limit.rlim_cur / SHARE_OF_LIMITS < size)
            size = (uint32_t)(limit.rlim_cur / SHARE_OF_LIMITS);
    }
    return size > MIN_MEMORY ? size : MIN_MEMORY;
}

static void read_csv_pattern(void)
{
    const char *value = variable("PROF_CSV");
    if (!value)
        return;

    static char folder[PATH_MAX]; /* the stack may be a signal handler's, and small */
    char *pattern = prof_settings.csv_pattern;
    size_t length = 0;
    if (*value != '/' && getcwd(folder, sizeof folder)) {
        /* A '%' in the current folder's name is not the user's placeholder. */
        for (const char *c = folder; *c && length < PATH_MAX - 3; c++) {
            if (*c == '%')
                pattern[length++] = '%';
            pattern[length++] = *c;
        }
        pattern[length++] = '/';
    }
    if (length + (size_t)snprintf(pattern + length, PATH_MAX - length, "%s", value) >= PATH_MAX) {
        prof_warn("ignoring PROF_CSV: the path is too long");
        pattern[0] = '\0';
    }
}

void prof_settings_read(void)
{
    prof_settings.off = read_switch("PROF_OFF");
    if (prof_settings.off)
        return;

    prof_settings.keep = read_switch("PROF_KEEP");
    prof_settings.print = read_switch("PROF_PRINT");
    prof_settings.is_sampled = read_switch(PROF_SAMPLED_VARIABLE);
    prof_settings.throttles = read_switch("PROF_THROTTLE");
    prof_settings.memory =
        read_size("PROF_MEMORY", default_memory(), MIN_MEMORY, PROF_MAX_CAPACITY);
    uint32_t slots = read_size("PROF_RING", MIB, 4 * KIB, 64 * MIB) / sizeof(ProfSegSlot);
    prof_settings.ring_slots = prof_ring_section_start(prof_ring_section_of(slots));

    const char *clock = variable("PROF_CLOCK");
    prof_settings.monotonic = clock && strcasecmp(clock, "monotonic") == 0;
    if (clock && !prof_settings.monotonic)
        prof_warn("ignoring PROF_CLOCK=%.64s: the only choice is monotonic", clock);
    read_csv_pattern();
}

static const char *own_variable(const char *name, void *data)
{
    (void)data;
    return variable(name);
}

int32_t prof_settings_rank(void)
{
    const char *value = variable("PROF_RANK");
    if (value && prof_rank_parse(value) < 0)
        prof_warn_once(EDOM, "ignoring PROF_RANK=%.64s: it should be a number from 0", value);
    return prof_rank_find(own_variable, NULL);
}
