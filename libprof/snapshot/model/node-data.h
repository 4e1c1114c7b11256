/* What was recorded on one path of a tree: its figures, and whatever else the path has. */
#pragma once

#include "snapshot/model/figures.h"
#include "snapshot/model/values.h"

/* The figures of a quantity other than time, over the same calls. A node's metrics form a list. */
typedef struct ProfMetric {
    ProfFigures figures;
    struct ProfMetric *next;
    const char *name, *unit;
    char *note;       /* (nullable) for noted_time, the note of the slowest call */
    bool is_namesake; /* a program's instrument with the name of one of libprof's own metrics */
} ProfMetric;

/* Identifies a node in a segment, which is what events refer to: the index of its run in the
 * snapshot, and its offset in the segment. */
typedef struct {
    uint32_t run;
    ProfRef node;
} ProfOrigin;

/* All of a node's data side by side, for passing it around. Every pointer is (transfer none)
 * (nullable). */
typedef struct {
    ProfFigures figures; /* of a counter, only `count` and `inexact` */
    ProfValues values;   /* of a counter */
    ProfMetric *metrics;
    const char *location; /* "file:line" */
    const char *description;
    const ProfOrigin *origins; /* where the calls were recorded; the first has the longest call */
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

/* The data of ProfNodeFields, in the compact form that a tree stores. Starts as zeroes. */
typedef struct {
    ProfFigures figures;
    ProfOrigin only_origin; /* its `node` is 0 if it is not in use */
    ProfNodeExtras *extras; /* (nullable) */
} ProfNodeData;

void prof_node_data_clear(ProfNodeData *data);

/* The result's pointers are (transfer none). */
ProfNodeFields prof_node_data_get_fields(const ProfNodeData *data);

/* These two add calls, and return false if memory ran out. A location or description that is
 * already set is kept. */
bool prof_node_data_merge(ProfNodeData *data, const ProfNodeFields *from);
bool prof_node_data_merge_metric(ProfNodeData *data, const ProfMetric *from);
