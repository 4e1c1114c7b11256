/* Reads segments, .prof files and CSV snapshots into one snapshot. */
#pragma once

#include "core/base/job.h"
#include "core/history/history.h"

#define PROF_MAX_PROF_MIB 4096

/* Any of its pointers may be NULL. */
typedef struct {
    gboolean merges_runs; /* see gathering.h; there is then no history */
    ProfHistory *history; /* an empty one, for their events */
    gboolean (*wants)(const ProfRun *run, gconstpointer data);
    gconstpointer data;
    GPtrArray *notices; /* gets a text for each thing that had to be assumed or left out */
    ProfJob *job;
} ProfLoadOptions;

/* `how` may be NULL too. An error's message names the file. */
ProfSnapshot *prof_load_sources(const GPtrArray *paths, const ProfLoadOptions *how, GError **error);
ProfSnapshot *prof_load_one(const char *path, const ProfLoadOptions *how, GError **error);
