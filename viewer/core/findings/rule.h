/* What the rules share. Each rule is a file, and a line in the table in findings.c. */
#pragma once

#include "core/base/display-format.h"
#include "core/findings/finding.h"
#include "snapshot/analysis/statistic.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
    ProfAnalyses of; /* none is NULL */
    double wall;     /* of the longest run, less the time that it had to spend compiling */
    double least;    /* less time than this does not matter to the current rule */
    const char *id;
    gboolean names_programs; /* in the trees' roots */
    GPtrArray *found;        /* by the current rule */
} ProfRule;

void prof_find_allocation(ProfRule *rule);
void prof_find_device_idle(ProfRule *rule);
void prof_find_failed_calls(ProfRule *rule);
void prof_find_hot_function(ProfRule *rule);
void prof_find_imbalance(ProfRule *rule);
void prof_find_lock_contention(ProfRule *rule);
void prof_find_overhead(ProfRule *rule);
void prof_find_repeated_build(ProfRule *rule);
void prof_find_small_transfers(ProfRule *rule);
void prof_find_small_work_group(ProfRule *rule);
void prof_find_tail(ProfRule *rule);
void prof_find_unreleased_memory(ProfRule *rule);
void prof_find_warm_up(ProfRule *rule);

typedef struct {
    const char *title;
    char *evidence, *advice; /* (transfer full) */
    const ProfNode *node;    /* (nullable) of any tree */
    ProfEvidence shown;
    double total;   /* the time at stake, or NaN */
    double sharers; /* how many threads or processes that is summed over; 0 counts as 1 */
    double weight;  /* if it is not 0, this must matter, and `total` need only be a tenth of it */
} ProfDraft;

/* Adds a finding, unless too little time is at stake. Returns whether it did. */
gboolean prof_rule_add(ProfRule *rule, ProfDraft draft);

/* Calls `judge` for each path that has enough time to matter, inner ones first. It gets the most
 * time that is at stake in a finding inside that path, and returns its own, or 0. */
typedef double (*ProfJudge)(ProfRule *rule, const ProfNode *node, double inside);
void prof_rule_judge_paths(ProfRule *rule, ProfJudge judge);

/* Returns (transfer none) (nullable) the largest path of that name. `track` is (nullable). */
const ProfNode *prof_rule_find_path(const ProfRule *rule, const char *track, ProfKind kind,
                                    const char *name);

/* Returns (transfer none) (nullable) the row by name for a zone of all threads. */
const ProfNode *prof_rule_find_zone(const ProfRule *rule, const char *name);

/* Returns (transfer none) the root that one of the snapshot's tracks was merged into. */
const ProfNode *prof_rule_find_root(const ProfRule *rule, const ProfTree *merged,
                                    const ProfNode *track);

/* How many kernels ran, on all devices. */
double prof_rule_count_launches(const ProfRule *rule);

/* How many threads, in all processes, the figures of a path (nullable) are summed over. */
double prof_rule_count_sharers(const ProfNode *node);

/* Whether the finding of small transfers accounts for a device's commands of that name. */
gboolean prof_transfers_are_small(const ProfRule *rule, const char *device, const char *command);

/* Returned by value, so that a call can be an argument. */
typedef struct {
    char text[400];
} ProfQuoted;

/* A user's name in quotation marks, shortened if it is long. */
ProfQuoted prof_quote(const char *name);

#define PROF_TIME(ns) prof_format_duration((double)(ns)).text
#define PROF_COUNT(count) prof_format_count((uint64_t)(count)).text
