/* A plain model of what the recording calls mean, with none of libprof's shortcuts. */
#pragma once

#include "snapshot/model/snapshot.h"

#include <glib.h>

/* A moment of CLOCK_MONOTONIC that is known to lie between two readings. */
typedef struct {
    int64_t earliest, latest;
} Moment;

typedef struct {
    const char *name;
    char *path;      /* for one that began in a pause, that of the recorded zone around it */
    bool is_skipped; /* it began in a pause */
    uint64_t token;
    Moment began;
    uint64_t number; /* in the order of beginning; 0 if it was open at a reset */
} ModelZone;

typedef struct {
    const char *name;
    GArray *open; /* ModelZone, outermost first */
} ModelThread;

#define MODEL_THREADS 3
#define MODEL_FIBERS 4

typedef struct {
    ModelThread threads[MODEL_THREADS];
    GHashTable *series; /* by path */
    uint64_t losses[PROF_SEG_CAUSES];
    ModelThread fibers[MODEL_FIBERS];
    bool is_paused;
    uint64_t calls_begun;
    int64_t least_total, most_total; /* of the calls that ran inside no other */
} Model;

/* With `has_one_name`, all threads and fibers are "worker". */
void model_init(Model *model, bool has_one_name);

const char *model_open_path(const ModelThread *thread);

/* `under` (nullable) is from model_open_path(). */
void model_begin(Model *model, ModelThread *thread, const char *under, const char *name,
                 uint64_t token, Moment now);
void model_end_named(Model *model, ModelThread *thread, const char *name, Moment now);
void model_end_token(Model *model, ModelThread *thread, uint64_t token, Moment now);
void model_end_thread(Model *model, ModelThread *thread, Moment now);
void model_record(Model *model, ModelThread *thread, const char *name, uint64_t ns);
void model_items(Model *model, ModelThread *thread, uint64_t items);
void model_reset(Model *model, Moment now);

void assert_matches_model(const ProfSnapshot *snapshot, Model *model);

/* For when no call is open. */
void assert_time_adds_up(const ProfSnapshot *snapshot, const Model *model);
