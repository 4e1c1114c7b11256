/* Tells whether the processes of a diff's new runs die where those of the base did not. */
#pragma once

#include "snapshot/model/snapshot.h"

#include <glib.h>

/* One side's. Starts as zeroes. */
typedef struct {
    guint runs, runs_with_deaths;
    guint died, running;            /* processes, over all runs */
    guint most_died, fewest_living; /* in one run */
} ProfDeaths;

void prof_deaths_add_run(ProfDeaths *deaths, const ProfSnapshot *snapshot);

gboolean prof_deaths_rose(const ProfDeaths *base, const ProfDeaths *new);
