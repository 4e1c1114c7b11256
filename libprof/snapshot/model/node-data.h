/* What was recorded on one path of a tree: its figures, and whatever else the path has. */
#pragma once

#include "snapshot/model/figures.h"
#include "snapshot/model/values.h"

/* A series of something other than time, over the same calls. */
typedef struct ProfMetric {
    ProfFigures figures;
    struct ProfMetric *next;
    const char *name, *unit;
    char *note; /* (nullable); for noted_time, the slowest call's */
} ProfMetric;

/* A node in a segment, which is what events refer to: its run's place in the snapshot, and its
 * offset. */
typedef struct {
    uint32_t run;
    ProfRef node;
} ProfOrigin;

/* All of a node's data side by side, for passing it around. It owns nothing, and any pointer may be
 * NULL. */
typedef struct {
    ProfFigures figures; /* of a counter, only `count` and `inexact` */
    ProfValues values;   /* of a counter */
    ProfMetric *metrics;
    const char *location; /* "file:line" */
    const char *description;
    const ProfOrigin *origins; /* of the calls; the first has the longest */
    size_t origin_count;
} ProfNodeFields;

/* The fields that many nodes lack. */
typedef struct {
    ProfValues *values;
    ProfMetric *metrics;
    char *location, *description;
    ProfOrigin *origins; /* NULL while `only_origin` is enough */
    size_t origin_count;
} ProfNodeExtras;

/* The same data as a tree stores it. Starts as zeroes. */
typedef struct {
    ProfFigures figures;
    ProfOrigin only_origin; /* its `node` is 0 if it is not in use */
    ProfNodeExtras *extras; /* (nullable) */
} ProfNodeData;

void prof_node_data_clear(ProfNodeData *data);

/* The result borrows from `data`. */
ProfNodeFields prof_node_data_get_fields(const ProfNodeData *data);

/* These add calls, and return false if memory ran out. The first location and description stay. */
bool prof_node_data_merge(ProfNodeData *data, const ProfNodeFields *from);
bool prof_node_data_merge_metric(ProfNodeData *data, const ProfMetric *from);
