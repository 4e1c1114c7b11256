/* A view model has the trees that the views draw, made from one snapshot according to the view
 * options. Once it has been built it never changes, so any thread may hold it. */
#pragma once

#include "core/findings/findings.h"
#include "core/view/view-options.h"
#include "core/view/wall-time.h"
#include "snapshot/analysis/builds.h"
#include "snapshot/analysis/culprits.h"
#include "snapshot/analysis/metrics.h"
#include "snapshot/analysis/statistic.h"

typedef enum {
    PROF_LARGEST_ZONES, /* by their self time, as functions are */
    PROF_LARGEST_SPANS,
    PROF_LARGEST_COMMANDS,
    PROF_LARGEST_FUNCTIONS,
    PROF_LARGEST_COLORED, /* of any kind, for the palette */
    PROF_LARGEST_COUNT,
} ProfLargest;

typedef struct ProfViewModel {
    ProfTimedSnapshot *whole;
    ProfTimedSnapshot *shown; /* the part of `whole` that is in the range */
    ProfViewOptions options;

    ProfMetricList metrics;
    ProfStatistics statistics_in_use; /* which decide the columns */
    ProfTree *by_path, *by_name;
    ProfTree *tallies;
    ProfBuilds builds;
    ProfCulprits lock_waits, allocations;
    GPtrArray *findings; /* (element-type ProfFinding) whatever the metric and the grouping */
    GArray *wall_times;  /* (element-type ProfWallTime) */
    guint wall_times_left_out;
    ProfTree *by_caller; /* (nullable) only if the options ask for it */
    ProfTree *of_time;   /* (nullable) under another metric, the tree that `metrics` points into */

    struct ProfViewModel *baseline; /* (nullable) the model that the nodes' baselines are in */
    guint new_paths, gone_paths, moved_paths; /* compared with the baseline */
    gboolean compares_totals; /* both are whole runs that have ended, so they did the same work */

    /* From prof_view_nodes_bind(). */
    GArray *bindings;                       /* (element-type ProfBinding) */
    struct ProfViewNode *hottest;           /* (nullable) */
    GPtrArray *largest[PROF_LARGEST_COUNT]; /* (element-type ProfViewNode) rows by name */
} ProfViewModel;

/* Frees what prof_view_nodes_bind() has added. */
void prof_view_model_clear_bindings(ProfViewModel *model);

/* The tables that number the nodes of the three trees. A tree whose table is NULL gets its own. */
typedef struct {
    ProfPathTable *by_path, *by_name, *by_caller;
} ProfViewPaths;

/* `baseline` (nullable) is a model of the options' baseline, made with the same options. */
ProfViewModel *prof_view_model_new(ProfTimedSnapshot *whole, ProfTimedSnapshot *shown,
                                   const ProfViewOptions *options, ProfViewModel *baseline,
                                   const ProfViewPaths *paths);

/* Whether anything has been recorded, in the range or not. `model` is (nullable). */
static inline gboolean prof_view_model_has_data(const ProfViewModel *model)
{
    return model && model->whole->snapshot->tracks->node_count > 0;
}

ProfViewModel *prof_view_model_ref(ProfViewModel *model);
void prof_view_model_unref(ProfViewModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfViewModel, prof_view_model_unref)

/* Unrefs the model on another thread, since freeing a large one would hold up the window. */
void prof_view_model_unref_in_background(ProfViewModel *model);
