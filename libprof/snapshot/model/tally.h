/* Tallies in a snapshot: the figures of a track that are no part of its call tree, such as a
 * device's busy time and a thread's failed calls. See ProfKind. They have no `time`, and only
 * prof_merge_tallies() merges them. */
#pragma once

#include "snapshot/model/tree.h"

/* What the figures of a tally are of. NULL for a usage, whose metric is its name. */
const char *prof_tally_kind_metric(ProfKind kind);

/* Whether a kind's figures have such a metric in place of time: a tally's do, and a function's. */
static inline bool prof_kind_has_own_metric(ProfKind kind)
{
    return prof_kind_is_tally(kind) || prof_kind_is_sampled(kind);
}

const char *prof_tally_metric(const ProfNode *tally);
const char *prof_tally_unit(const ProfNode *tally);

/* PROF_USAGE_COUNT if no usage has that name. */
ProfUsage prof_usage_named(const char *name);

/* A usage is only a count and a total; for memory, also the peak as `max` and the live bytes as
 * `open`. */
ProfFigures prof_usage_figures(ProfUsage usage, ProfSegUsage sums);

/* For a tally of failed calls (transfer none): the error's name, and the kernel's (nullable). */
const char *prof_failure_error(const ProfNode *tally);
const char *prof_failure_kernel(const ProfNode *tally);

/* Whether a root has anything but tallies. */
bool prof_track_has_call_tree(const ProfNode *root);
