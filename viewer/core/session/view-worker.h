/* A thread that polls a source, and builds a view model of each new snapshot, or of the last one
 * when the options change. So the main loop only draws. */
#pragma once

#include "core/source/source.h"
#include "core/view/view-builder.h"

typedef struct ProfViewWorker ProfViewWorker;

typedef struct {
    ProfViewModel *model; /* (nullable) while paused, one comes only for new options */
    GError *error;        /* (nullable) why there will never be a view model */
    ProfRunState state;
    gboolean is_lost; /* as in ProfSourcePoll */
} ProfUpdate;

/* Called in the default main context. All of the update is (transfer none). */
typedef void (*ProfUpdateFunc)(const ProfUpdate *update, gpointer user_data);

/* `source` and `view_nodes` must outlast the worker. */
ProfViewWorker *prof_view_worker_new(ProfSource *source, ProfViewNodes *view_nodes,
                                     ProfUpdateFunc on_update, gpointer user_data);
void prof_view_worker_free(ProfViewWorker *worker);

void prof_view_worker_set_paused(ProfViewWorker *worker, gboolean paused);
void prof_view_worker_set_options(ProfViewWorker *worker, const ProfViewOptions *options);
