/* Reads segments, .prof files, CSV snapshots, Chrome traces and folded stacks into one snapshot. */
#pragma once

#include "core/base/job.h"
#include "core/history/history.h"

#define PROF_MAX_PROF_MIB 4096

/* Merging runs keeps memory flat, but some findings need each thread's and process's own figures.
 */
static inline gboolean prof_sources_are_many(const GPtrArray *paths)
{
    return paths->len > 8;
}

/* Every pointer is (nullable) and (transfer none). */
typedef struct {
    gboolean merges_runs; /* see snapshot-merger.h; `history` is then ignored */
    ProfHistory *history; /* an empty history, which receives the events */
    gboolean (*wants)(const ProfRun *run, gconstpointer data); /* chooses the runs to load */
    gconstpointer data;
    GPtrArray *notices; /* gets a text for each thing that had to be assumed or left out */
    ProfJob *job;
} ProfLoadOptions;

/* These two return (transfer full) the snapshot. `paths` is (element-type filename), and `options`
 * is (nullable). An error's message names the file. */
ProfSnapshot *prof_load_sources(const GPtrArray *paths, const ProfLoadOptions *options,
                                GError **error);
ProfSnapshot *prof_load_one(const char *path, const ProfLoadOptions *options, GError **error);
