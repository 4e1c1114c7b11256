/* Sums up the tree that prof_merge_tallies() makes, for reports and the window. */
#pragma once

#include "snapshot/model/tally.h"

/* Times are in ns. Where several processes used the device, their figures are added up, but `peak`
 * is the largest of theirs. */
typedef struct {
    bool has_commands, is_inexact;
    double span, busy, idle;
    double kernels, transfers, both, other; /* these four make up `busy` */

    const ProfFigures *memory; /* (nullable) see prof_usage_figures() */
} ProfDeviceUsage;

ProfDeviceUsage prof_device_usage(const ProfNode *device);

#define PROF_MAX_RANKED 64

/* The nodes with the largest totals, largest first, and the sums over all that were offered. */
typedef struct {
    struct {
        const ProfNode *node;
        const ProfFigures *figures;
    } top[PROF_MAX_RANKED];
    size_t count, offered;
    double calls, total;
} ProfRanked;

/* A root's tallies of one kind. Failed queries come after all other failures. */
void prof_rank_tallies(ProfRanked *ranked, const ProfNode *root, ProfKind kind);

/* The zones of a tree by path that have a metric. */
void prof_rank_by_metric(ProfRanked *ranked, const ProfTree *by_path, const char *metric);

/* Programs often make a query only to see whether it fails. */
bool prof_failure_is_query(const ProfNode *tally);

typedef enum {
    PROF_IDLE_WHILE_QUEUED, /* the command had been enqueued, but had not started */
    PROF_IDLE_IN_OWN_CODE,  /* after the command, the host was in no zone */
    PROF_IDLE_IN_ZONE, /* after the command, it was in the zone that the tally is named after */
} ProfIdleCause;

/* `*command` is (transfer none). */
ProfIdleCause prof_idle_cause(const ProfNode *tally, const char **command);
