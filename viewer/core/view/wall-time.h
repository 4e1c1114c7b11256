/* Divides a run's wall time into parts, for each group of threads and each device. */
#pragma once

#include "snapshot/model/snapshot.h"

#include <glib.h>

typedef enum {
    PROF_PART_ZONES, /* the program's own */
    PROF_PART_WAITING,
    PROF_PART_COMPILING,
    PROF_PART_OTHER_CALLS,
    PROF_PART_SAMPLED, /* running outside zones */
    PROF_PART_OUTSIDE,
    PROF_PART_BUSY,
    PROF_PART_IDLE,
    PROF_PART_UNUSED, /* before a device's first command, and after its last */
    PROF_PART_COUNT,
} ProfPart;

typedef struct {
    char *name; /* printable */
    ProfKind kind;
    guint count;                /* of threads, or of processes that used the device */
    double ns[PROF_PART_COUNT]; /* the mean over those */
    double wall;                /* their sum */
    gboolean is_inexact;
} ProfWallTime;

/* Returns (transfer full) (element-type ProfWallTime) the busiest groups and devices, in the order
 * of `by_path`, which must be of time. `*left_out` gets how many more there are. */
GArray *prof_wall_times_list(const ProfTree *by_path, const ProfTree *tallies, guint *left_out);

const char *prof_text_of_part(ProfPart part);

/* Returns (transfer full) the row's name, with its count. */
char *prof_text_of_group(const ProfWallTime *row);

/* Returns (transfer full) that, and then each part on a line. */
char *prof_text_of_wall_time(const ProfWallTime *row);
