/* Adds up single calls into a series' figures and histogram, in memory that does not follow their
 * number. */
#pragma once

#include "snapshot/model/figures.h"

#include <glib.h>

/* Starts as zeroes. */
typedef struct {
    guint16 *places; /* (nullable) of the latest calls, in the histogram's grid */
    guint place_count, room;
    ProfFigures figures; /* its buckets lack those calls */
} ProfCallSum;

void prof_call_sum_clear(ProfCallSum *sum);

/* `precision` is as in segment/buckets.h, and `at` as `max_at` has it. */
void prof_call_sum_add(ProfCallSum *sum, uint64_t amount, unsigned precision, int64_t at);

/* Brings the histogram up to date. */
ProfFigures *prof_call_sum_get(ProfCallSum *sum);
