/* Notices when the zones of a diff have all moved together, as they do when the machine's speed
 * has changed between the two sides. */
#pragma once

#include "core/diff/change.h"

typedef struct {
    guint zones;    /* that have enough time of their own to go by */
    guint together; /* how many of those moved together; 0 if too few did */
    double change;  /* the median over `zones`: 0.2 is 20 % slower */
} ProfDrift;

/* `changes` is (element-type ProfChange), with their sides summarised. */
ProfDrift prof_drift_find(const GPtrArray *changes);

/* Whether a series that regressed would still have, on a machine that had not drifted. */
gboolean prof_drift_falls_short(const ProfDrift *drift, const ProfChange *change, double limit);
